package dev.sluice.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Command;
import dev.sluice.testing.Sluice;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheChoiceIT {
    /** In a config, {@code ;} ends a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            postgres      | url = "postgres://h/d"; url='jdbc:postgresql://h/d' |               |
            postgres      | # url = "redis://h"; url = "postgres://h/redis"     | redis://h     |
            sqlite        | url = "sqlite:postgres.db"                          |               |
            mysql         | url = "mysql://h"; url = "mariadb://h?a=b"          |               |
            redis         | a = { url = "rediss://h" }; b.url = "valkey://h"    |               |
            mongodb       | url   = "mongodb+srv://h"                           |               | call db_list
            elasticsearch | url = "opensearch+https://h"                        |               |
            all           | url = "postgres://h"; url = "sqlite:a"              |               |
            all           | url = "postgres://h"; url = "${URL}"                |               |
            all           | url = "db2://h"                                     |               |
            all           | "url" = "redis://h"                                 |               |
            sqlite        | url = "redis://h"                                   |               | demo
            sqlite        | url = "redis://h"                                   |               | serve --demo
            redis         | url = "redis://h"                                   |               | call db_query demo
            mysql         | url = "redis://h"                                   |               | --config other.toml
            mysql         | url = "redis://h"                                   |               | serve --config=~/other.toml
            sqlite        |                                                     |               |
            mongodb       |                                                     | mongodb://h/d |
            all           |                                                     |               | --env-file other.toml
            """)
    void theLauncherPicksTheCacheOfTheConfiguredEngines(
            String expected, @Nullable String config, @Nullable String url, @Nullable String arguments) {
        Sluice sluice = config == null ? Sluice.withoutConfig() : Sluice.with(config.replace(';', '\n'));
        sluice.write("other.toml", "url = \"mysql://h\"\n");
        // With no PATH, a launcher that ran another program would fail.
        sluice.command(Path.of("/bin/sh")).env("SLUICE_URL", url).env("PATH", "/nonexistent");
        String script = ". \"$0\"; set -f; choose_cache $1; echo \"$sluice_cache\"";
        String launcher = Sluice.CHECKOUT.resolve("scripts/lib/launch.sh").toString();
        assertThat(sluice.run("-c", script, launcher, Objects.requireNonNullElse(arguments, "")))
                .isEqualTo(new Command.Result(0, expected + "\n", ""));
    }
}
