package dev.fleetwarden.api.files;

import dev.fleetwarden.application.runtime.UserError;
import java.util.List;
import java.util.stream.Stream;

/** Files that cannot be used as they are. The message has a line for each mistake. */
public final class InvalidFilesException extends UserError {
  private static final long serialVersionUID = 1;
  private static final int SHOWN = 50;

  private final transient List<Problem> problems;

  public InvalidFilesException(List<Problem> problems) {
    super(String.join("\n", lines(problems)), true, null);
    this.problems = List.copyOf(problems);
  }

  InvalidFilesException(String file, int line, String message) {
    this(List.of(new Problem(file, line, "", message)));
  }

  public List<Problem> problems() {
    return problems;
  }

  public List<String> lines() {
    return lines(problems);
  }

  private static List<String> lines(List<Problem> problems) {
    var rest =
        problems.size() > SHOWN
            ? Stream.of("and " + (problems.size() - SHOWN) + " more")
            : Stream.<String>empty();
    return Stream.concat(problems.stream().limit(SHOWN).map(Problem::toString), rest).toList();
  }
}
