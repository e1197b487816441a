package dev.sluice.adapter.web.signin;

import dev.sluice.application.port.out.IssuedTokens;
import dev.sluice.application.port.out.SignIns;
import dev.sluice.application.port.out.SignIns.SignIn;
import dev.sluice.domain.identity.Identity;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Begins, finds and ends sessions. A session's cookie is a random value, and says nothing by itself. */
public final class BrowserSessions {
    private static final Duration WORKING_DAY = Duration.ofHours(8);
    /** Nobody tells Sluice that a person has left a group, so the provider is asked again this often. */
    private static final Duration PROVIDERS_WORD = Duration.ofHours(1);

    private static final Duration LINK_LIFETIME = Duration.ofMinutes(10);

    private final URI origin;
    private final SignIns signIns;
    private final @Nullable IssuedTokens tokens;
    private final InstantSource clock;
    private final Map<String, SignIn> links = new ConcurrentHashMap<>();

    /**
     * Serves one console.
     *
     * @param origin where browsers reach it, which is the same for all replicas
     * @param tokens null if no token signs in here
     */
    public BrowserSessions(URI origin, SignIns signIns, @Nullable IssuedTokens tokens, InstantSource clock) {
        this.origin = origin;
        this.signIns = signIns;
        this.tokens = tokens;
        this.clock = clock;
    }

    /** What this session's forms carry. Another site can have the cookie sent, but cannot read it to work this out. */
    public static String csrfOf(String cookie) {
        return Randoms.hash("csrf " + cookie);
    }

    public URI origin() {
        return origin;
    }

    public boolean takesTokens() {
        return tokens != null;
    }

    /** Returns the cookie, unless this is no console token. An agent's token is as good as none. */
    public Optional<String> beginWithToken(String text) {
        return Optional.ofNullable(tokens)
                .flatMap(issued -> issued.holderOf(text))
                .filter(IssuedTokens.Holder::console)
                .map(holder -> begin(holder.identity(), holder.id()));
    }

    /** An address that signs this person in once, in this process. */
    public String oneTimeLink(Identity person) {
        String code = Randoms.fresh();
        links.put(Randoms.hash(code), new SignIn(person, null, clock.instant().plus(LINK_LIFETIME)));
        return origin + "/sign-in/link?code=" + code;
    }

    public Optional<String> beginWithLink(String code) {
        return Optional.ofNullable(links.remove(Randoms.hash(code)))
                .filter(this::holds)
                .map(link -> begin(link.person(), null));
    }

    public Optional<Identity> personOf(String cookie) {
        return signIns.find(key(cookie)).filter(this::holds).map(SignIn::person);
    }

    public void end(String cookie) {
        signIns.end(key(cookie));
    }

    String begin(Identity person, @Nullable String token) {
        String cookie = Randoms.fresh();
        Instant expires =
                clock.instant().plus(person.source() == Identity.Source.PROVIDER ? PROVIDERS_WORD : WORKING_DAY);
        signIns.keep(key(cookie), new SignIn(person, token, expires));
        return cookie;
    }

    /** The token is looked up each time, so removing it ends its sessions. */
    private boolean holds(SignIn signIn) {
        String token = signIn.token();
        return clock.instant().isBefore(signIn.expires())
                && (token == null
                        || (tokens != null && tokens.holderWithId(token).isPresent()));
    }

    /** Servers with different providers may share a store, and one's sessions must mean nothing to the other. */
    private String key(String cookie) {
        return Randoms.hash(origin + " " + cookie);
    }
}
