package dev.sluice.adapter.common.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The failures that {@code SshTunnelIT} cannot bring about on loopback, or has no need to. */
class SshFailuresTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127 | sh: exec: ssh: not found | ssh was not found
            255 | ssh: Could not resolve hostname hidden7: Name or service not known | The SSH host has a name that is not known
            255 | ssh: connect to host hidden7 port 22: No route to host; Connection closed by UNKNOWN port 65535 | A jump host cannot be reached
            255 | Bad owner or permissions on /hidden7/config | chmod 600
            255 | hidden7@a: Permission denied (publickey). | SSH_AUTH_SOCK was not passed
            255 | A banner from hidden7 | ended with status 255
            """)
    void wordsAFailedLoginAndQuotesNothing(int status, String log, String words) {
        assertThat(SshFailures.ofLogin(status, log, false))
                .hasMessageContaining(words)
                .hasMessageNotContaining("hidden7");
    }

    @Test
    void blamesTheWayToTheDatabaseOnlyIfSshDoes() {
        assertThat(SshFailures.ofForward("channel 2: open failed: connect failed: Name or service not known")
                        .orElseThrow())
                .hasMessageContaining("does not know the database's host name");
        assertThat(SshFailures.ofForward("")).isEmpty();
    }
}
