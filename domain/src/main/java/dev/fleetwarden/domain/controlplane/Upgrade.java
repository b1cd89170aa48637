package dev.fleetwarden.domain.controlplane;

import dev.fleetwarden.domain.fleet.Failure;
import java.util.List;

/** The way from a cluster's version to the wanted one. */
public sealed interface Upgrade {
  Upgrade NONE = new None();

  /** There is nowhere to go, or nobody asked. */
  record None() implements Upgrade {}

  /** The platform would start it, once these gates are acknowledged. */
  record Open(List<Gate> gates) implements Upgrade {
    public Open {
      gates = List.copyOf(gates);
    }
  }

  record UnderWay(String version, String state) implements Upgrade {}

  record Refused(Failure cause) implements Upgrade {}

  /** A warning that a person has to accept first. */
  record Gate(String id, String description) {}
}
