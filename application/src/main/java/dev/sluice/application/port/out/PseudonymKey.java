package dev.sluice.application.port.out;

import java.util.Optional;

/** The secret behind pseudonyms, which is the same after a restart. */
@FunctionalInterface
public interface PseudonymKey {
    /** Empty if it can be neither read nor made. */
    Optional<byte[]> get();
}
