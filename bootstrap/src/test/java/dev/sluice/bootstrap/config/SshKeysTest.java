package dev.sluice.bootstrap.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.connection.SshHost;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SshKeysTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource({
        "bastion, , bastion, ",
        "' ann@jump.example.com:2222 ', ann, jump.example.com, 2222",
        "ssh://ann@example.com@[::1]:22, ann@example.com, ::1, 22"
    })
    void readsADestination(String text, String user, String host, Integer port) {
        SshHost ssh = shop("ssh = '" + text + "'").spec().endpoint().ssh();

        assertThat(ssh.user()).isEqualTo(user);
        assertThat(ssh.host().name()).isEqualTo(host);
        assertThat(ssh.host().port()).isEqualTo(port);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-v",
                "-v@host",
                "ann@-v",
                "host -v",
                "a;b",
                "$(a)",
                "`a`@b",
                "%h",
                "a,b",
                "a:0",
                "a:65536",
                "ann:pw7@a"
            })
    void noNamePassesAsAnOptionOrACommand(String text) {
        assertThat(shop("ssh = '" + text + "'").mistake())
                .contains("config.toml:5", "user@host:port")
                .doesNotContain("pw7");
    }

    @Test
    void findsSshsConfigFromItsOwn() {
        Home home = shop("ssh = 'a'\nssh_config = 'hosts'");
        assertThat(home.mistake()).contains("ssh_config hosts does not exist");

        assertThat(home.write("hosts", "", "rw-------").spec().endpoint().ssh().config())
                .isEqualTo(home.file("hosts").toString());
        assertThat(shop("ssh_config = 'hosts'").mistake()).contains("needs ssh");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://a,b/shop                 | one address
            mongodb+srv://a.example.com/shop    | one address
            redis://a?sentinel_master=m         | one address
            db2://a/shop?sslmode=verify-full    | verify-ca
            sqlite:config.toml                  | cannot be reached through SSH
            """)
    void refusesWhatNoTunnelCanReach(String url, String words) {
        String config = Home.SHOP.replace("postgres://app@localhost/shop", url) + "ssh = 'bastion'";

        assertThat(new Home(folder).config(config).mistake()).contains(words);
    }

    private Home shop(String keys) {
        return new Home(folder).config(Home.SHOP + keys + "\n");
    }
}
