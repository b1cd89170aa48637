package dev.fleetwarden.application.review;

import dev.fleetwarden.domain.fleet.MemberName;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What members said to one question.
 *
 * @param silent why each of the others gave no answer, which is never the same as an empty one
 */
public record Canvass<T>(SortedMap<MemberName, T> answers, SortedMap<MemberName, String> silent) {
  public Canvass {
    answers = Collections.unmodifiableSortedMap(new TreeMap<>(answers));
    silent = Collections.unmodifiableSortedMap(new TreeMap<>(silent));
  }

  public <R> Canvass<R> map(Function<T, R> reading) {
    var read = new TreeMap<MemberName, R>();
    answers.forEach((member, answer) -> read.put(member, reading.apply(answer)));
    return new Canvass<>(read, silent);
  }
}
