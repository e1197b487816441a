package dev.sluice.domain.redis;

import java.util.List;
import java.util.Optional;

/**
 * The time to live that a command sets.
 *
 * @param millis from now, or since 1970 if {@code absolute}
 */
public record Expiry(long millis, boolean absolute) {
    /** A key with less time left is as good as deleted: nobody could take it back. */
    private static final long AT_ONCE_MILLIS = 1_000;

    private static final List<String> OPTIONS = List.of("EXAT", "PXAT", "EX", "PX");

    /** Empty too for a relative expiry on a key that the command itself creates, such as a lock. */
    public static Optional<Expiry> setBy(Command command) {
        String name = command.name();
        if (name.endsWith("EXPIRE") || name.endsWith("EXPIREAT") || name.matches("P?SETEX")) {
            boolean inMillis = name.startsWith("P") || name.startsWith("HP");
            return Optional.of(of(command.number(2), inMillis, name.endsWith("AT")));
        }
        return OPTIONS.stream()
                .filter(option -> command.has(option) && (!command.has("NX") || option.endsWith("AT")))
                .findFirst()
                .map(option -> of(command.number(command.at(option)), option.startsWith("P"), option.endsWith("AT")));
    }

    private static Expiry of(long amount, boolean inMillis, boolean absolute) {
        return new Expiry(inMillis ? amount : Math.clamp(amount, 0, Long.MAX_VALUE / 1_000) * 1_000, absolute);
    }

    /** With a time of zero, this tells what holds whatever the server's clock says. */
    public boolean deletesAtOnce(long nowMillis) {
        return millis < AT_ONCE_MILLIS + (absolute ? nowMillis : 0);
    }
}
