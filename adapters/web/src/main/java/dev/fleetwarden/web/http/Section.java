package dev.fleetwarden.web.http;

/** A part of the site. */
public interface Section {
  boolean covers(String path);

  /** May throw {@link Refusal} or {@link Unavailable}. */
  Answer answer(Call call);

  /** Words a refusal as this section's callers expect it. */
  Reply refuse(Call call, Refusal refusal);
}
