package dev.fleetwarden.architecture.broken.member;

/** An adapter that sees Guice. */
public interface SelfWiring extends com.google.inject.Module {}
