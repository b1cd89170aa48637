package dev.fleetwarden.kubeclient.transport;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.List;

/**
 * How full the heap really is. An estimate cannot tell, since members share much of their content.
 */
final class Heap {
  /** The old generation is two thirds of the heap. */
  static final long FULL_BYTES = Runtime.getRuntime().maxMemory() / 5 * 3;

  private static final long BETWEEN_COLLECTIONS = Duration.ofMinutes(1).toNanos();
  private static long collectedAt = System.nanoTime() - BETWEEN_COLLECTIONS;

  private Heap() {}

  /** It may be full of garbage, so this collects first, which at that level is soon due anyway. */
  static boolean isFull() {
    if (Old.bytes() <= FULL_BYTES) {
      return false;
    }
    collect();
    return Old.bytes() > FULL_BYTES;
  }

  private static synchronized void collect() {
    if (System.nanoTime() - collectedAt >= BETWEEN_COLLECTIONS) {
      System.gc();
      collectedAt = System.nanoTime();
    }
  }

  /** Apart, so that only a large fleet loads the management classes. */
  private static final class Old {
    // Pools of young objects support no threshold.
    private static final List<MemoryPoolMXBean> POOLS =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .toList();

    static long bytes() {
      return POOLS.stream().mapToLong(pool -> pool.getUsage().getUsed()).sum();
    }
  }
}
