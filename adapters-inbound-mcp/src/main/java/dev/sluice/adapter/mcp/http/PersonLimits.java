package dev.sluice.adapter.mcp.http;

import dev.sluice.adapter.common.rate.Pace;
import dev.sluice.domain.identity.Identity;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;

/** What one person may ask of this process, with all their clients together, so that nobody crowds out the others. */
public final class PersonLimits {
    /** Requests beyond {@code maxOpenCalls} that may be open if they are no calls. One may be what cancels a call. */
    private static final int SPARE = 8;

    /** A body above this is large. A person's large ones may add up to two of the largest, since a tree outweighs its text. */
    private static final int SMALL_BYTES = 16 << 10;

    private final int requestsPerMinute;
    private final int maxOpenCalls;
    private final int maxRequestKilobytes;
    private final LongSupplier clock;
    private final Map<String, Use> byPerson = new ConcurrentHashMap<>();

    /** The clock is a monotonic reading in nanoseconds. */
    public PersonLimits(int requestsPerMinute, int maxOpenCalls, int maxRequestKilobytes, LongSupplier clock) {
        this.requestsPerMinute = requestsPerMinute;
        this.maxOpenCalls = maxOpenCalls;
        this.maxRequestKilobytes = maxRequestKilobytes;
        this.clock = clock;
    }

    int maxRequestBytes() {
        return maxRequestKilobytes << 10;
    }

    Rejection tooLarge() {
        return new Rejection(
                HttpStatus.PAYLOAD_TOO_LARGE_413,
                "The request is larger than " + maxRequestKilobytes + " KiB (max_request_kb). Send less at a time.");
    }

    /** Counts a request before its body is read, or rejects it. */
    Place admit(Identity person) {
        Use use = byPerson.computeIfAbsent(person.id(), _ -> new Use());
        use.enter();
        return new Place(use);
    }

    /** One open request. */
    static final class Place {
        private final Use use;
        private int largeBytes;
        private boolean call;
        private boolean left;

        private Place(Use use) {
            this.use = use;
        }

        /** The body has arrived, and is about to be parsed. Rejects it if the person has too much open. */
        synchronized void hold(int bytes) {
            if (bytes > SMALL_BYTES) {
                use.hold(bytes);
                largeBytes = bytes;
            }
        }

        /** The body has turned out to be a tool call. Rejects it if the person has too many. */
        synchronized void becomeCall() {
            use.startCall();
            call = true;
        }

        synchronized void leave() {
            if (!left) {
                use.leave(call, largeBytes);
            }
            left = true;
        }
    }

    private final class Use {
        private final Pace pace = new Pace(requestsPerMinute, clock.getAsLong());

        private int requests;
        private int calls;
        private int largeBytes;

        synchronized void enter() {
            if (requests >= maxOpenCalls + SPARE) {
                throw tooManyOpen();
            }
            long seconds = pace.take(clock.getAsLong());
            if (seconds > 0) {
                throw tooMany(
                        "You have made more than " + requestsPerMinute + " requests a minute (requests_per_minute)."
                                + " Try again in " + seconds + " s.",
                        seconds);
            }
            requests++;
        }

        synchronized void startCall() {
            if (calls >= maxOpenCalls) {
                throw tooManyOpen();
            }
            calls++;
        }

        synchronized void hold(int bytes) {
            if (largeBytes + bytes > 2 * maxRequestBytes()) {
                throw tooMany("Your open requests add up to twice max_request_kb. Wait for one to end.", 1);
            }
            largeBytes += bytes;
        }

        synchronized void leave(boolean call, int bytes) {
            largeBytes -= bytes;
            requests--;
            calls -= call ? 1 : 0;
        }

        private Rejection tooManyOpen() {
            return tooMany("You have " + maxOpenCalls + " calls open (max_open_calls). Wait for one to end.", 1);
        }

        private static Rejection tooMany(String reason, long seconds) {
            return new Rejection(HttpStatus.TOO_MANY_REQUESTS_429, reason + " This one was not run.")
                    .with(HttpHeader.RETRY_AFTER, Long.toString(seconds));
        }
    }
}
