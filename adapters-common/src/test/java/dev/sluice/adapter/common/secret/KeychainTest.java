package dev.sluice.adapter.common.secret;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.secret.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A script stands in for Apple's {@code security}, and prints as its source does. */
class KeychainTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            password: "plain"                      | plain
            password: "c3a9"                       | c3a9
            password: "0xC3A9"                     | 0xC3A9
            password: "a "quoted" one"             | a "quoted" one
            password: 0xC3A9                       | é
            password: 0x636166C3A9  "caf\\303\\251" | café
            password: 0x615C62  "a\\134b"           | a\\b
            password:                              |
            """)
    void aPasswordComesBackAsItWasStored(String printed, String password, @TempDir Path folder) throws IOException {
        Path security = Files.writeString(folder.resolve("security"), """
                #!/bin/sh
                [ "$*" = "find-generic-password -s sluice -a shop -g" ] || exit 44
                printf '%s\\n' "$PRINTED" >&2
                echo 'keychain: "login.keychain-db"'
                """);
        assertThat(security.toFile().setExecutable(true)).isTrue();
        SecretPrograms programs = new SecretPrograms(
                Map.of("PATH", folder.toString(), "PRINTED", printed), folder, Duration.ofMinutes(1));

        assertThat(new Keyring.Keychain(programs)
                        .find("shop")
                        .map(Secret::reveal)
                        .orElse(null))
                .isEqualTo(password);
    }
}
