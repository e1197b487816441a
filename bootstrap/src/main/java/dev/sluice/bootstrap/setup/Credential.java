package dev.sluice.bootstrap.setup;

import dev.sluice.domain.secret.Secret;
import java.util.List;

/** Where a new connection's password is to come from. */
public sealed interface Credential {
    record None() implements Credential {}

    record InDotEnv(Secret password) implements Credential {}

    record InKeyring(Secret password) implements Credential {}

    record FromVariable(String name) implements Credential {}

    record FromCommand(List<String> command) implements Credential {}
}
