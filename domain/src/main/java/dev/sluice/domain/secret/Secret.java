package dev.sluice.domain.secret;

import org.jspecify.annotations.Nullable;

/** A credential that does not print. An architecture rule limits who may call {@link #reveal}. */
public final class Secret {
    private final String text;

    public Secret(String text) {
        this.text = text;
    }

    public String reveal() {
        return text;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Secret secret && text.equals(secret.text);
    }

    /** The same for all, since a hash would tell something of the text. */
    @Override
    public int hashCode() {
        return 0;
    }

    @Override
    public String toString() {
        return "<secret>";
    }
}
