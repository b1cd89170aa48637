package dev.fleetwarden.hub.certificate;

import dev.fleetwarden.application.certificate.Pki;
import dev.fleetwarden.application.certificate.RotationListener;
import dev.fleetwarden.kubeclient.Events;
import java.time.InstantSource;
import java.util.function.BooleanSupplier;

/** What the certificate controllers share. */
public record LeaseContext(
    Pki pki,
    Events events,
    InstantSource clock,
    BooleanSupplier mayWrite,
    RotationListener listener) {}
