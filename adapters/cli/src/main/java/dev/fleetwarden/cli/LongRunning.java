package dev.fleetwarden.cli;

import java.util.concurrent.Callable;

/**
 * A command that has things to tidy. SIGINT and SIGTERM interrupt its thread, and the process ends
 * with the code that it then returns.
 */
public interface LongRunning extends Callable<Integer> {}
