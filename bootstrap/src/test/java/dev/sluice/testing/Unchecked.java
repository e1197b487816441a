package dev.sluice.testing;

import java.util.concurrent.Callable;

/** Lets fixtures be used in field initializers and lambdas. */
public final class Unchecked {
    public interface Action {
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

    public static void run(Action work) {
        get(() -> {
            work.run();
            return true;
        });
    }
}
