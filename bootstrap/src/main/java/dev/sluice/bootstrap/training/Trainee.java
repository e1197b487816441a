package dev.sluice.bootstrap.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.bootstrap.training.standin.StandIns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The launcher, run in a home of its own, so that the user's config and audit trail stay out of the training.
 *
 * @param javaOptions more options for its JVM
 */
record Trainee(Path launcher, Map<String, String> environment, Path home, String javaOptions) {
    static final String PASSWORD_VARIABLE = "TRAINING_PASSWORD";

    private static final int PATIENCE_MINUTES = 5;

    Path config() {
        return home.resolve("config.toml");
    }

    /** Starts a process that runs the cache's command lines and then serves. */
    Process start(Cache cache) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(launcher.toString(), "train", "run", cache.label());
        Map<String, String> variables = builder.environment();
        variables.putAll(environment);
        // SLUICE_PASSWORD_REDIS, say, would send the user's password to the stand-in of that name.
        variables.keySet().removeIf(name -> name.matches("XDG_.*|SLUICE_(?!BUILD$).*"));
        variables.put("HOME", home.toString());
        variables.put("SLUICE_CONFIG", config().toString());
        variables.put("SLUICE_JAVA_OPTS", javaOptions);
        variables.put(PASSWORD_VARIABLE, StandIns.PASSWORD);
        Process process =
                builder.directory(home.toFile()).redirectError(log().toFile()).start();
        CompletableFuture.delayedExecutor(PATIENCE_MINUTES, TimeUnit.MINUTES).execute(process::destroyForcibly);
        return process;
    }

    /** Waits for the process to end. */
    Optional<String> failure(Process process) throws IOException {
        int status = process.onExit().join().exitValue();
        return status == 0
                ? Optional.empty()
                : Optional.of(
                        "It ended with status " + status + ", after:\n" + new String(Files.readAllBytes(log()), UTF_8));
    }

    private Path log() {
        return home.resolve("stderr");
    }
}
