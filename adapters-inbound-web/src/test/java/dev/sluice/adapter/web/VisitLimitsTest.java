package dev.sluice.adapter.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.identity.Identity;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class VisitLimitsTest {
    private long now;
    private int served;

    @Test
    void junkFromAnAddressStopsNeitherOtherAddressesNorThoseSignedInThere() {
        VisitLimits limits = new VisitLimits(2, () -> now);
        limits.recognize("laptop", Identity.local("ana"));
        limits.recognize("phone", Identity.local("ana"));

        assertThat(limits.serve("proxy", "junk 1", () -> served++)).isZero();
        assertThat(limits.serve("proxy", "junk 2", () -> served++)).isZero();
        assertThat(limits.serve("proxy", "junk 3", () -> served++)).isEqualTo(30);
        assertThat(limits.serve("elsewhere", "junk 3", () -> served++)).isZero();
        assertThat(limits.serve("proxy", "laptop", () -> served++)).isZero();
        assertThat(limits.serve("proxy", "laptop", () -> served++)).isZero();
        assertThat(limits.serve("elsewhere", "phone", () -> served++)).isEqualTo(30);
        now += Duration.ofSeconds(30).toNanos();
        assertThat(limits.serve("proxy", "junk 4", () -> served++)).isZero();
        assertThat(served).isEqualTo(6);
    }

    @Test
    void strangersTogetherHoldOnlySoManyThreads() {
        VisitLimits limits = new VisitLimits(1_000, () -> now);

        openUntilRefused(limits);
        openUntilRefused(limits);

        assertThat(served).isEqualTo(2 * 32);
    }

    private void openUntilRefused(VisitLimits limits) {
        var _ = limits.serve("address " + served, "", () -> {
            served++;
            openUntilRefused(limits);
        });
    }
}
