/** Answers JDBC's metadata calls from catalog plugins, which Spark's Thrift server ignores. */
@NullMarked
package io.sparkcosmos.thrift;

import org.jspecify.annotations.NullMarked;
