package dev.sluice.bootstrap.config;

import java.io.Serial;
import java.util.List;

/** Everything that is wrong with a configuration. No mistake shows any part of a credential. */
public final class ConfigException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private final String first;

    /** Each is a line that reads {@code file:line: what is wrong, and the fix}. */
    public ConfigException(List<String> mistakes) {
        this(mistakes, mistakes.getFirst());
    }

    ConfigException(List<String> mistakes, String first) {
        super(String.join("\n", mistakes), null, false, false);
        this.first = first;
    }

    /** The one mistake that an answer names. */
    String first() {
        return first;
    }
}
