package dev.fleetwarden.web.metrics;
import java.util.stream.Stream;
import java.util.List;

/** One gauge's value at the moment of a scrape. */
public record Reading(Metric metric, double value, List<String> labelValues) {
  /** Asked at each scrape, so that the series of whatever has gone go with it. */
  @FunctionalInterface
  public interface Source {
    Stream<Reading> read();
  }
}
