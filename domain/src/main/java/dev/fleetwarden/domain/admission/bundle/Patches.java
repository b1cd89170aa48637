package dev.fleetwarden.domain.admission.bundle;

import java.util.List;

/** CEL that yields a list of JSON patches. */
final class Patches {
  private Patches() {}

  static Cel all(Cel... lists) {
    return all(List.of(lists));
  }

  static Cel all(List<Cel> lists) {
    return Cel.join("\n+ ", lists);
  }

  static Cel set(String path, Cel value) {
    return Cel.code("[JSONPatch{op: 'add', path: $1, value: $2}]", Cel.string(path), value);
  }

  static Cel when(Cel condition, Cel patches) {
    return Cel.code("($1 ? $2 : [])", condition, patches);
  }

  /**
   * Creates the map at a path such as {@code spec.nodeSelector} if it is absent. Fill it in the
   * same mutation: an empty map does not reach the next.
   */
  static Cel ensure(String path) {
    return when(
        Cel.code("!object.?$1.hasValue()", Cel.code(path)),
        set("/" + path.replace('.', '/'), Cel.code("{}")));
  }

  /** Sets one of the object's {@code labels} or {@code annotations}. */
  static Cel mark(String map, String key, Cel value) {
    return all(
        ensure("metadata." + map), set("/metadata/" + map + "/" + key.replace("/", "~1"), value));
  }

  /** Sets a path in each item {@code c} of one of a pod's named lists that meets the condition. */
  static Cel inEach(String list, Cel condition, String path, Cel value) {
    // Kubernetes 1.32 has no comprehension with an index.
    return Cel.code(
        """
        object.spec.?$1.orValue([]).filter(c, $2).map(c, JSONPatch{op: 'add',
          path: '/spec/$1/' + string(object.spec.$1.map(x, string(x.name)).indexOf(string(c.name))) + $3,
          value: $4})
        """,
        Cel.code(list),
        condition,
        Cel.string(path),
        value);
  }
}
