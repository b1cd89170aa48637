package dev.fleetwarden.domain.dns;

import java.util.List;

/** What is known of a name. */
public sealed interface Resolution {
  Resolution NO_SUCH_NAME = new NoSuchName();
  Resolution NOT_KNOWN_YET = new NotKnownYet();

  /** A name that only leads to others. Denying it would deny them too. */
  Resolution BRANCH = new Found(List.of());

  /** Its records of every type. */
  record Found(List<Rdata> records) implements Resolution {
    public Found {
      records = records.stream().distinct().toList();
    }
  }

  record NoSuchName() implements Resolution {}

  /** The member has never been read, which is not the same as having no such Service. */
  record NotKnownYet() implements Resolution {}
}
