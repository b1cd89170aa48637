package dev.fleetwarden.api.files;

import dev.fleetwarden.application.runtime.UserError;
import java.util.List;
import java.util.stream.Collectors;

/** Files that cannot be used as they are. The message has a line for each mistake. */
public final class InvalidFilesException extends UserError {
  private static final long serialVersionUID = 1;
  private static final int SHOWN = 50;

  private final transient List<Problem> problems;

  public InvalidFilesException(List<Problem> problems) {
    super(summarize(problems), true, null);
    this.problems = List.copyOf(problems);
  }

  InvalidFilesException(String file, int line, String message) {
    this(List.of(new Problem(file, line, "", message)));
  }

  public List<Problem> problems() {
    return problems;
  }

  private static String summarize(List<Problem> problems) {
    var shown =
        problems.stream().limit(SHOWN).map(Problem::toString).collect(Collectors.joining("\n"));
    return problems.size() > SHOWN ? shown + "\nand " + (problems.size() - SHOWN) + " more" : shown;
  }
}
