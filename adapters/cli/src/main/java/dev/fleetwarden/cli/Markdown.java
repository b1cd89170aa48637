package dev.fleetwarden.cli;

import java.util.regex.Pattern;

/** Keeps others' text from becoming a link, a mention, a tag or a table's cell. */
public final class Markdown {
  private static final Pattern MARKUP = Pattern.compile("[\\\\`*_~|\\[\\]<>&#@$!]");

  private Markdown() {}

  public static String escape(String text) {
    return MARKUP.matcher(Terminal.safe(text)).replaceAll("\\\\$0");
  }
}
