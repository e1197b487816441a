package dev.sluice.testing;

import java.util.concurrent.Callable;

/** Lets fixtures be used in field initializers and lambdas. */
final class Unchecked {
    interface Action {
        void run() throws Exception;
    }

    private Unchecked() {}

    static <T> T get(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e.toString(), e);
        }
    }

    static void run(Action work) {
        get(() -> {
            work.run();
            return true;
        });
    }
}
