package dev.sluice.application.port.out;

import dev.sluice.domain.identity.Identity;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who is signed in to the console. A key is a cookie's hash, so what is kept here lets nobody in. A failure is a {@code Refusal}. */
public interface SignIns {
    /**
     * One browser's session.
     *
     * @param token the {@link IssuedTokens.Holder#id} of the token that began it, if one did. In the entry by
     *     which a provider's session is renewed, it is the refresh token, sealed.
     */
    record SignIn(Identity person, @Nullable String token, Instant expires) {}

    /** Takes the place of any with this key. */
    void keep(String key, SignIn signIn);

    /** It may have expired. */
    Optional<SignIn> find(String key);

    void end(String key);
}
