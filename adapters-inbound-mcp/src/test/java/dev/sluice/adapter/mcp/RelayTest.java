package dev.sluice.adapter.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RelayTest {
    private final AtomicInteger readers = new AtomicInteger();
    private final CompletableFuture<Boolean> callMayEnd = new CompletableFuture<>();

    @Test
    void aSlowCallLosesTheReadingToAnotherThread() {
        CompletableFuture<Boolean> stillReads = new CompletableFuture<>();
        new Relay(RelayTest::start, relay -> {
                    if (readers.incrementAndGet() == 1) {
                        stillReads.complete(relay.runAway(callMayEnd::join));
                    } else {
                        callMayEnd.complete(true);
                        relay.close();
                    }
                })
                .run();
        assertThat(stillReads.join()).isFalse();
        assertThat(readers).hasValue(2);
    }

    @Test
    void itEndsRatherThanStayWithNobodyReading() {
        Executor oneThread = work -> {
            if (readers.incrementAndGet() > 1) {
                throw new OutOfMemoryError("unable to create native thread");
            }
            start(work);
        };
        Relay relay = new Relay(oneThread, it -> it.runAway(callMayEnd::join));
        assertThatThrownBy(relay::run).hasMessageContaining("native thread");
        callMayEnd.complete(true);
    }

    private static void start(Runnable work) {
        Thread.ofPlatform().daemon().start(work);
    }
}
