package dev.fleetwarden.bootstrap.operator;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import java.lang.reflect.Constructor;

/** Binds classes that know nothing of Guice, where a provider would only call the constructor. */
final class Constructors {
  private Constructors() {}

  /** Each type is a singleton, made by its one public constructor. */
  static void bind(Binder binder, Class<?>... types) {
    for (var type : types) {
      bind(binder, type.getConstructors()[0]);
    }
  }

  private static <T> void bind(Binder binder, Constructor<T> constructor) {
    binder.bind(constructor.getDeclaringClass()).toConstructor(constructor).in(Scopes.SINGLETON);
  }
}
