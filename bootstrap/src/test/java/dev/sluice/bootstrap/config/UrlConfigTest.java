package dev.sluice.bootstrap.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UrlConfigTest {
    private final Home home;

    UrlConfigTest(@TempDir Path folder) {
        home = new Home(folder).env("SLUICE_URL", "postgres://app@localhost/shop");
    }

    @Test
    void variablesGiveAccessAndSchemas() {
        ConnectionSpec spec = home.env("SLUICE_ACCESS", " Insert, update ")
                .env("SLUICE_SCHEMAS", "Sales Data, hr,")
                .spec();

        assertThat(spec.access()).containsExactly(Permission.READ, Permission.INSERT, Permission.UPDATE);
        assertThat(spec.tables().schemas()).containsExactly("Sales Data", "hr");
        assertThat(Home.load(new ConfigSource(null, null, home.environment(), true))
                        .connections())
                .noneMatch(entry -> entry.spec().canWrite());
    }

    @Test
    void emptyOnesChangeNothing() {
        ConnectionSpec plain = home.spec();

        assertThat(home.env("SLUICE_ACCESS", "").env("SLUICE_SCHEMAS", " ").spec())
                .isEqualTo(plain);
    }

    @Test
    void eachMistakeNamesItsVariable() {
        for (String schemas : List.of(",", "[\"a\"]", "a;b", "sales*")) {
            assertThat(home.env("SLUICE_SCHEMAS", schemas).mistake()).startsWith("SLUICE_SCHEMAS: ");
        }
        home.env("SLUICE_URL", "redis://localhost").env("SLUICE_SCHEMAS", "a").env("SLUICE_ACCESS", "write");
        assertThat(home.mistakes())
                .satisfiesExactly(
                        access -> assertThat(access).startsWith("SLUICE_ACCESS: \"write\" is not a permission."),
                        schemas -> assertThat(schemas).contains("SLUICE_SCHEMAS", "database numbers"));
    }
}
