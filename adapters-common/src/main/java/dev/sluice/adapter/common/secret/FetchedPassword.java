package dev.sluice.adapter.common.secret;

import dev.sluice.application.port.out.Password;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.secret.Secret;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A password that is fetched at first use, and again once a server has rejected it: tokens expire and rotate. */
public final class FetchedPassword implements Password {
    private final Supplier<Secret> fetch;
    private final boolean apiKey;
    private final ReentrantLock fetching = new ReentrantLock();
    private volatile @Nullable Secret current;

    public FetchedPassword(Supplier<Secret> fetch, boolean apiKey) {
        this.fetch = fetch;
        this.apiKey = apiKey;
    }

    @Override
    public Secret get() {
        // Overlapping calls share one run, since the program may ask the person to unlock something.
        try {
            fetching.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Code.UNAVAILABLE.refusal("The call ended while the password was being looked up. Try again.");
        }
        try {
            Secret secret = current;
            if (secret == null) {
                secret = fetch.get();
                current = secret;
            }
            return secret;
        } finally {
            fetching.unlock();
        }
    }

    @Override
    public boolean rejected() {
        current = null;
        return true;
    }

    @Override
    public boolean isApiKey() {
        return apiKey;
    }

    /** Two are equal if they fetch in the same way. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FetchedPassword password && fetch.equals(password.fetch) && apiKey == password.apiKey;
    }

    @Override
    public int hashCode() {
        return fetch.hashCode();
    }
}
