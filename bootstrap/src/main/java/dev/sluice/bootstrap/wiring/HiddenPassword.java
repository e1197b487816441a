package dev.sluice.bootstrap.wiring;

import dev.sluice.application.port.out.Password;
import dev.sluice.domain.secret.Redactor;
import dev.sluice.domain.secret.Secret;
import org.jspecify.annotations.Nullable;

/** Tells the redactor of each password before a driver has it. */
record HiddenPassword(Password source, Redactor redactor) implements Password {
    @Override
    public @Nullable Secret get() {
        Secret secret = source.get();
        if (secret != null) {
            redactor.hide(secret);
        }
        return secret;
    }

    @Override
    public boolean rejected() {
        return source.rejected();
    }

    @Override
    public boolean isApiKey() {
        return source.isApiKey();
    }
}
