package dev.sluice.bootstrap.setup;

import dev.sluice.adapter.state.PrivateFiles;
import dev.sluice.bootstrap.config.ConfigException;
import dev.sluice.bootstrap.config.ConfigFiles;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** A command's change to the config and {@code .env}. Both are written, or both stay as they were. */
public record ConfigEdit(ConfigFiles before, ConfigFiles after) {
    public boolean changesDotEnv() {
        return !after.dotEnvText().equals(before.dotEnvText());
    }

    /** Throws a {@link ConfigException} if the config would have mistakes. */
    public ConfigEdit checked() {
        ConfigLoader.check(after);
        return this;
    }

    public void write() throws IOException {
        ConfigSource source = before.source();
        if (!ConfigFiles.readToEdit(source).texts().equals(before.texts())) {
            throw new ConfigException(List.of(source.config() + ": it changed meanwhile. Nothing was written."));
        }
        // Replacing needs only the folder, and would go past a mode that a person has set.
        if (before.hasConfig() && !Files.isWritable(source.config())) {
            throw new ConfigException(List.of(source.config() + ": cannot be written. Check its owner and mode."));
        }
        boolean hadDotEnv = Files.exists(source.dotEnv());
        if (changesDotEnv()) {
            if (Files.isRegularFile(source.dotEnv())) {
                Files.setPosixFilePermissions(source.dotEnv(), PosixFilePermissions.fromString("rw-------"));
            }
            PrivateFiles.replace(source.dotEnv(), after.dotEnvText());
        }
        try {
            PrivateFiles.replace(source.config(), after.text());
        } catch (IOException e) {
            if (changesDotEnv() && hadDotEnv) {
                PrivateFiles.replace(source.dotEnv(), before.dotEnvText());
            } else if (changesDotEnv()) {
                Files.delete(source.dotEnv());
            }
            throw e;
        }
    }
}
