# Shared by the commands in this folder, which set $root to the checkout.

# Whether the snapshot in $1 is whole, and newer than every source. Folders count, for deletions.
is_current() {
  local snapshot=$1 jar
  [[ -f $snapshot/stamp ]] || return 1
  while IFS= read -r jar; do
    [[ -f $jar ]] || return 1
  done <"$snapshot/libraries"
  [[ -z $(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main -newer "$snapshot/stamp") ]]
}

# Builds module $1 and copies the project's jars to $2, where no other build can change them.
build() {
  local module=$1 snapshot=$2 jar jars
  echo "Building spark-cosmos; the first time, this downloads its libraries." >&2
  rm -rf "$snapshot"
  mkdir -p "$snapshot/jars"
  touch "$snapshot/started"
  if ! (cd "$root" && mvn -B -q -Dquick -Dmaven.test.skip=true -pl "$module" -am \
    package dependency:build-classpath -DincludeScope=runtime -Dmdep.outputFile=target/classpath \
    -Dmdep.regenerateFile=true) </dev/null >"$snapshot/build.log" 2>&1; then
    cat "$snapshot/build.log" >&2
    echo "Error: The build failed. It needs JDK 17 and Maven." >&2
    exit 1
  fi
  cp "$(ls -t "$root/$module"/target/spark-cosmos-"$module"-*.jar | head -n 1)" "$snapshot/jars"
  IFS=: read -r -a jars <<<"$(<"$root/$module/target/classpath")"
  for jar in "${jars[@]}"; do
    if [[ $jar == */target/spark-cosmos* ]]; then cp "$jar" "$snapshot/jars"; else echo "$jar"; fi
  done >"$snapshot/libraries"
  mv "$snapshot/started" "$snapshot/stamp"
}

# launch MODULE JAVA_ARGUMENTS...: builds the module if need be, then becomes its JVM.
launch() {
  local module=$1 snapshot=$root/target/launch/$1
  shift
  if ! is_current "$snapshot"; then
    mkdir -p "$root/target/launch"
    (
      # Two commands started together would otherwise build over each other.
      if command -v flock >/dev/null; then flock 9; fi
      is_current "$snapshot" || build "$module" "$snapshot"
    ) 9>"$root/target/launch/lock"
  fi
  # Under an ASCII locale, Java would replace the other letters in its arguments.
  case $(locale charmap 2>/dev/null) in
    ANSI_X3.4-1968 | US-ASCII) export LC_ALL=C.UTF-8 ;;
  esac
  CLASSPATH="$snapshot/jars/*:$(paste -s -d : "$snapshot/libraries")"
  export CLASSPATH
  # JAVA_OPTS is a list of words.
  # shellcheck disable=SC2086
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -DCOSMOS.DISABLE_IMDS_ACCESS=true ${JAVA_OPTS:-} "$@"
}
