package dev.sluice.adapter.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

class ConnectionQueuesTest {
    private final List<Runnable> threads = new ArrayList<>();
    private final List<Integer> ran = new ArrayList<>();
    private final Executor queue = new ConnectionQueues.Queue(threads::add, 2);

    @Test
    void waitingCallsHoldNoThreadAndRunInOrder() {
        List.of(1, 2, 3, 4).forEach(call -> queue.execute(() -> ran.add(call)));
        assertThat(threads).hasSize(2);

        threads.removeLast().run();
        threads.removeLast().run();
        assertThat(ran).containsExactly(2, 3, 4, 1);

        List.of(5, 6, 7).forEach(call -> queue.execute(() -> ran.add(call)));
        assertThat(threads).as("both places were given back").hasSize(2);
    }

    @Test
    void anInterruptDoesNotReachTheNextCall() {
        queue.execute(() -> Thread.currentThread().interrupt());
        queue.execute(() -> {});
        List<Boolean> interrupted = new ArrayList<>();
        queue.execute(() -> interrupted.add(Thread.currentThread().isInterrupted()));

        threads.getFirst().run();
        assertThat(interrupted).containsExactly(false);
    }
}
