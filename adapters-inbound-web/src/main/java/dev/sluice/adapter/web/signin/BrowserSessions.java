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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Begins, finds and ends sessions. A session's cookie is a random value, and says nothing by itself. */
public final class BrowserSessions {
    private static final Duration WORKING_DAY = Duration.ofHours(8);
    /** Nobody tells Sluice that a person has left a group, so the provider is asked again this often. */
    private static final Duration PROVIDERS_WORD = Duration.ofMinutes(5);

    /** Without a refresh token, asking again costs the person a click. */
    private static final Duration PROVIDERS_ONLY_WORD = Duration.ofMinutes(15);

    private static final Duration LINK_LIFETIME = Duration.ofMinutes(10);

    private final URI origin;
    private final SignIns signIns;
    private final @Nullable IssuedTokens tokens;
    private final InstantSource clock;
    private final Map<String, SignIn> links = new ConcurrentHashMap<>();

    /** What a provider says of a person now, and the refresh token with which to ask it again. */
    record Word(Identity person, String refreshToken) {}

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
        signIns.end(renewalKey(cookie));
        signIns.end(key(cookie));
    }

    /** Begins a short session, and beside it the right to renew that for a working day. */
    String begin(Word word) {
        String cookie = Randoms.fresh();
        keep(cookie, word, clock.instant().plus(WORKING_DAY));
        return cookie;
    }

    /** Renews a session whose word has run out, if the provider still vouches for the same person. */
    Optional<Identity> renew(String cookie, Function<String, Optional<Word>> askProvider) {
        SignIn renewal = signIns.find(renewalKey(cookie)).orElse(null);
        if (renewal == null || renewal.token() == null || !clock.instant().isBefore(renewal.expires())) {
            return Optional.empty();
        }
        askProvider
                .apply(CookieSeal.open(cookie, renewal.token()))
                .filter(word -> word.person().id().equals(renewal.person().id()))
                // They may have signed out while the provider was asked.
                .filter(_ -> signIns.find(renewalKey(cookie)).isPresent())
                .ifPresent(word -> keep(cookie, word, renewal.expires()));
        // A refresh token may serve once, and another request may have been first.
        return personOf(cookie);
    }

    private void keep(String cookie, Word word, Instant end) {
        Instant stale = clock.instant().plus(PROVIDERS_WORD);
        signIns.keep(renewalKey(cookie), new SignIn(word.person(), CookieSeal.close(cookie, word.refreshToken()), end));
        signIns.keep(key(cookie), new SignIn(word.person(), null, stale.isBefore(end) ? stale : end));
    }

    String begin(Identity person, @Nullable String token) {
        String cookie = Randoms.fresh();
        Instant expires =
                clock.instant().plus(person.source() == Identity.Source.PROVIDER ? PROVIDERS_ONLY_WORD : WORKING_DAY);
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

    /** No cookie has this as its {@link #key}, which begins with the origin. */
    private String renewalKey(String cookie) {
        return Randoms.hash("renewal " + origin + " " + cookie);
    }

    /** Servers with different providers may share a store, and one's sessions must mean nothing to the other. */
    private String key(String cookie) {
        return Randoms.hash(origin + " " + cookie);
    }
}
