package io.sparkcosmos.writer.simulation;

import io.sparkcosmos.core.client.ContainerClient;
import io.sparkcosmos.core.error.ConnectorException;
import io.sparkcosmos.writer.Allotments;
import io.sparkcosmos.writer.WritePlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One seed's run: a write from its plan to its last sweep, and then the verdict. */
final class Simulation {
  private static final int MOST_EVENTS = 50_000;

  final World world;
  final Weather weather;
  final Shape shape;
  final Store store;
  final Workload workload;
  final Network network;
  final Service service;
  final Rival rival;
  final List<Attempt> attempts = new ArrayList<>();
  final List<Allotments> executors = List.of(new Allotments(), new Allotments());
  final Set<Address> documentsRead = new HashSet<>();
  final List<Violation> violations = new ArrayList<>();
  boolean cleanedUp;
  private final UnaryOperator<ContainerClient> mutation;
  private final Cleanup cleanup = new Cleanup(this);
  private @Nullable Job job;

  private Simulation(long seed, UnaryOperator<ContainerClient> mutation, boolean tracing) {
    this.mutation = mutation;
    world = new World(seed, tracing);
    weather = new Weather(world);
    shape = Shape.draw(world);
    store = new Store(world, shape);
    workload = new Workload(world, weather, shape, store);
    network = new Network(world, weather);
    service = new Service(world, weather, shape, store);
    rival = new Rival(world, store, workload);
  }

  /** The mutation stands between the engine and its client. */
  static Simulation of(long seed, UnaryOperator<ContainerClient> mutation, boolean tracing) {
    Simulation run = new Simulation(seed, mutation, tracing);
    run.play();
    return run;
  }

  ContainerClient client(String name) {
    return mutation.apply(new SimulatedClient(this, name));
  }

  void violate(Violation.Rule rule, String detail) {
    violations.add(new Violation(rule, detail));
  }

  /** Whether anything happened that can send a change twice, or make a task fear so. */
  boolean twinsPossible() {
    return workload.mode.speculation()
        || attempts.size() > workload.tasks
        || weather.struck().stream().anyMatch(Fault::breedsTwins);
  }

  private void play() {
    world.log(() -> shape + "\n" + workload.mode + "\n" + weather + "\n" + workload.groups);
    world.after(World.SECOND, () -> start(false));
    boolean quiet;
    try {
      quiet = world.run(MOST_EVENTS);
    } catch (RuntimeException | AssertionError e) {
      violate(Violation.Rule.NO_PROGRESS, "crashed: " + e);
      world.log(() -> Arrays.stream(e.getStackTrace()).limit(12).toList().toString());
      return;
    }
    if (job == null) {
      return;
    }
    if (quiet && job.ended && cleanup.isDone() && attempts.stream().allMatch(Attempt::hasEnded)) {
      new Checker(this).check(job);
    } else {
      violate(Violation.Rule.NO_PROGRESS, quiet ? "hangs" : "never comes to rest");
    }
  }

  private void start(boolean replay) {
    Instant now = Driver.ORIGIN.plusNanos(world.now());
    WritePlan plan;
    try {
      plan = workload.mode.plan(shape, workload.worst(), now, replay);
    } catch (ConnectorException refusal) {
      new Causes(this).checkRefusal(refusal);
      return;
    }
    job = new Job(this, plan, this::ended);
    job.start();
  }

  private void ended(Job ended) {
    if (workload.mode.streaming() && weather.strikes(Fault.REPLAYED_EPOCH)) {
      world.after(world.upTo(10 * World.SECOND), () -> start(true));
    } else {
      cleanup.start(ended);
    }
  }
}
