package dev.sluice.bootstrap.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.state.PrivateFiles;
import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.out.Log;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A sample SQLite shop with its configuration, in a temporary folder that goes when the process ends. */
public final class SampleShop {
    private SampleShop() {}

    public static ConfigSource create(Map<String, String> environment, boolean readOnly, Log log) throws IOException {
        return create("shop.toml", environment, readOnly, log);
    }

    static ConfigSource create(String configName, Map<String, String> environment, boolean readOnly, Log log)
            throws IOException {
        Path folder = Files.createTempDirectory("sluice-demo-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(folder, log)));
        Path config = folder.resolve("config.toml");
        PrivateFiles.create(config);
        Files.writeString(config, resource(configName));
        // An empty file is an empty SQLite database.
        Files.createFile(folder.resolve("shop.db"));
        ConfigSource setUp = new ConfigSource(config, null, environment, false);
        try (Wiring wiring = new Wiring(ConfigLoader.load(setUp), setUp, log)) {
            Request fill = Request.of(Tool.DB_WRITE, "shop", resource("shop.sql"));
            if (wiring.pipeline().answer(fill, wiring.caller()) instanceof Answer.Failure failure) {
                throw new IOException("The sample shop could not be made: " + failure.message());
            }
        }
        return new ConfigSource(config, null, environment, readOnly);
    }

    static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(SampleShop.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static void remove(Path folder, Log log) {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            log.warn("The sample shop in " + folder + " could not be removed.");
        }
    }
}
