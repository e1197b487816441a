package dev.sluice.adapter.web.signin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.application.port.out.SignIns;
import dev.sluice.domain.identity.Identity;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrowserSessionsTest {
    private static final Identity DBA = Identity.local("dba");

    private final SignIns store = new ProcessSignIns();
    private Instant now = Instant.EPOCH;
    private final BrowserSessions sessions = at("https://one.example");

    @ParameterizedTest
    @CsvSource({"PROVIDER, PT15M", "TOKEN, PT8H", "LOCAL, PT8H"})
    void aSessionEndsHoweverMuchItIsUsed(Identity.Source source, Duration lifetime) {
        Identity person = new Identity("dba", Set.of("ops"), source);
        String cookie = sessions.begin(person, null);
        now = now.plus(lifetime).minusSeconds(1);
        assertThat(sessions.personOf(cookie)).contains(person);
        now = now.plusSeconds(1);
        assertThat(sessions.personOf(cookie)).isEmpty();
    }

    @Test
    void aLinkServesOnceAndWithinTenMinutes() {
        String used = code();
        String late = code();
        assertThat(sessions.beginWithLink(used).flatMap(sessions::personOf)).contains(DBA);
        assertThat(sessions.beginWithLink(used)).isEmpty();
        now = now.plus(Duration.ofMinutes(10));
        assertThat(sessions.beginWithLink(late)).isEmpty();
    }

    @Test
    void aSessionMeansNothingToAnotherServerOnTheSameStore() {
        String cookie = sessions.begin(DBA, null);
        assertThat(at("https://one.example").personOf(cookie)).contains(DBA);
        assertThat(at("https://two.example").personOf(cookie)).isEmpty();
    }

    @Test
    void neitherTheStoreNorAFormHoldsTheCookie() {
        String cookie = sessions.begin(DBA, null);
        assertThat(store.find(cookie)).isEmpty();
        assertThat(store.find(BrowserSessions.csrfOf(cookie))).isEmpty();
        assertThat(sessions.personOf(BrowserSessions.csrfOf(cookie))).isEmpty();
    }

    @Test
    void theProviderIsAskedAgainEveryFiveMinutesOfAWorkingDay() {
        String cookie = sessions.begin(word("ana", "first", "dba"));

        now = now.plus(Duration.ofMinutes(5));
        assertThat(sessions.personOf(cookie)).isEmpty();
        assertThat(sessions.renew(cookie, _ -> Optional.empty())).isEmpty();
        assertThat(sessions.renew(cookie, _ -> Optional.of(word("ben", "other"))))
                .isEmpty();
        assertThat(sessions.renew(cookie, token -> Optional.of(word("ana", token + " rotated"))))
                .contains(word("ana", "").person());

        now = Instant.EPOCH.plus(Duration.ofHours(8)).minusSeconds(1);
        assertThat(sessions.renew(cookie, token -> Optional.of(word("ana", "last", token))))
                .contains(word("ana", "", "first rotated").person());
        now = now.plusSeconds(1);
        assertThat(sessions.personOf(cookie)).isEmpty();
        assertThat(sessions.renew(cookie, _ -> Optional.of(word("ana", "late"))))
                .isEmpty();
    }

    @Test
    void signingOutEndsARenewalThatIsUnderWay() {
        String cookie = sessions.begin(word("ana", "first"));

        assertThat(sessions.renew(cookie, _ -> {
                    sessions.end(cookie);
                    return Optional.of(word("ana", "second"));
                }))
                .isEmpty();
    }

    private static BrowserSessions.Word word(String name, String refreshToken, String... groups) {
        return new BrowserSessions.Word(new Identity(name, Set.of(groups), Identity.Source.PROVIDER), refreshToken);
    }

    private String code() {
        return URI.create(sessions.oneTimeLink(DBA)).getQuery().substring("code=".length());
    }

    private BrowserSessions at(String origin) {
        return new BrowserSessions(URI.create(origin), store, null, () -> now);
    }
}
