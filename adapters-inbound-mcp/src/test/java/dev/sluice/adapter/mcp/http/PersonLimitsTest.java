package dev.sluice.adapter.mcp.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.domain.identity.Identity;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PersonLimitsTest {
    private static final Identity ANA = new Identity("ana", Set.of(), Identity.Source.PROVIDER);

    private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 5);
    private final PersonLimits limits = new PersonLimits(60, 2, 100, nanos::get);

    @Test
    void aMinutesRequestsMayComeAtOnceAndThenAtAnEvenPace() {
        assertThat(admitted(ANA)).isEqualTo(60);
        assertThat(admitted(new Identity("ana", Set.of(), Identity.Source.TOKEN)))
                .isEqualTo(60);

        nanos.addAndGet(TimeUnit.SECONDS.toNanos(3));
        assertThat(admitted(ANA)).isEqualTo(3);

        nanos.addAndGet(TimeUnit.DAYS.toNanos(1));
        assertThat(admitted(ANA)).isEqualTo(60);
    }

    @Test
    void aPersonAtTheirLimitOfCallsCanStillCancelOne() {
        PersonLimits.Place first = limits.admit(ANA);
        first.becomeCall();
        limits.admit(ANA).becomeCall();

        PersonLimits.Place third = limits.admit(ANA);
        assertThatThrownBy(third::becomeCall).isInstanceOf(Rejection.class);

        first.leave();
        first.leave();
        third.becomeCall();
        assertThatThrownBy(limits.admit(ANA)::becomeCall).isInstanceOf(Rejection.class);
    }

    @Test
    void bodiesThatAreStillArrivingAreLimitedToo() {
        IntStream.range(0, 10).forEach(_ -> limits.admit(ANA));
        assertThat(admitted(ANA)).isZero();
    }

    @Test
    void largeBodiesAddUpAndSmallOnesStillPass() {
        PersonLimits.Place first = limits.admit(ANA);
        first.hold(100 << 10);
        limits.admit(ANA).hold(100 << 10);

        limits.admit(ANA).hold(200);
        PersonLimits.Place third = limits.admit(ANA);
        assertThatThrownBy(() -> third.hold(17 << 10)).isInstanceOf(Rejection.class);
        first.leave();
        third.hold(100 << 10);
    }

    private int admitted(Identity person) {
        int count = 0;
        try {
            for (; count < 1_000; count++) {
                limits.admit(person).leave();
            }
        } catch (Rejection _) {
            // The count is the result.
        }
        return count;
    }
}
