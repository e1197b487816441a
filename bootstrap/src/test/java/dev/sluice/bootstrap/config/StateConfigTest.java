package dev.sluice.bootstrap.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateConfigTest {
    @TempDir
    private Path folder;

    @Test
    void theStoreIsInTheHomeWhateverXdgSaysAndItsKeysAreApart() {
        Config.State state = new Home(folder)
                .config(Home.SHOP)
                .env("XDG_STATE_HOME", "/elsewhere")
                .load()
                .state();

        assertThat(state)
                .isEqualTo(new Config.State(
                        folder.resolve(".local/state/sluice/store"), folder.resolve(".local/share/sluice/keys"), null));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            url = "mysql://app@db/state"                 => must start with postgres://
            url = "postgres://state@localhost/shop"      => own state store
            url = "postgres://app@db/state"; dir = "x"   => either in dir or at url
            user = "app"                                 => Add its url
            dir = "x"; key_dir = "x/keys"                => outside dir
            dir = ""                                     => not a folder's path
            path = "x"                                   => unknown key
            """)
    void aMistakeIsNamed(String lines, String expected) {
        Home home = new Home(folder).config(Home.SHOP + "[state]\n" + lines.replace("; ", "\n"));

        assertThat(home.mistakes()).singleElement().asString().contains(expected);
    }
}
