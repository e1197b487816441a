package dev.sluice.application.port.out;

import dev.sluice.domain.identity.Identity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The tokens that {@code sluice token} makes. Only their hashes are kept. A look-up refuses if the store has failed. */
public interface IssuedTokens {
    /** Every token's text starts so, and no provider's does. */
    String PREFIX = "sluice_";

    /**
     * Whom a token stands for.
     *
     * @param id the token's hash, from which it cannot be made again
     * @param console whether it signs in to the console. Such a token cannot call tools, and no other can sign in.
     */
    record Holder(String id, Identity identity, boolean console, Instant created) {}

    Optional<Holder> holderOf(String text);

    Optional<Holder> holderWithId(String id);

    /** Oldest first. */
    List<Holder> all();

    /** Returns the token's text, once every server accepts it. */
    String add(String name, List<String> groups, boolean console);

    /** Returns once no server accepts these tokens. */
    void remove(List<String> ids);
}
