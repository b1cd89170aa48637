package dev.fleetwarden.web.http;

import dev.fleetwarden.application.runtime.Next;
import dev.fleetwarden.application.runtime.Service;
import dev.fleetwarden.application.runtime.WorkQueue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;

/**
 * Tells when files have changed and come to rest. It looks and does not subscribe, because the
 * kubelet updates a mounted Secret by swapping a link that is two steps away.
 */
public final class FileChanges implements Service {
  private static final Duration PERIOD = Duration.ofMillis(400);

  private final List<Path> files;
  private final Runnable onChange;
  private final WorkQueue<String> queue = new WorkQueue<>("file-changes", _ -> look());
  private List<String> reported;
  private List<String> seen;

  public FileChanges(List<Path> files, Runnable onChange) {
    this.files = files;
    this.onChange = onChange;
    reported = stamps();
    seen = reported;
  }

  private synchronized Next look() {
    var before = seen;
    seen = stamps();
    // Two equal looks in a row: editors and htpasswd empty a file before they fill it.
    if (seen.equals(before) && !seen.equals(reported)) {
      reported = seen;
      onChange.run();
    }
    return Next.after(PERIOD);
  }

  private List<String> stamps() {
    return files.stream().map(FileChanges::stamp).toList();
  }

  private static String stamp(Path file) {
    try {
      var facts = Files.readAttributes(file, BasicFileAttributes.class);
      return "%s %s %d %b"
          .formatted(
              facts.fileKey(), facts.lastModifiedTime(), facts.size(), Files.isReadable(file));
    } catch (IOException _) {
      return "missing";
    }
  }

  @Override
  public void start() {
    queue.add("files");
  }

  @Override
  public void close() {
    queue.close();
  }
}
