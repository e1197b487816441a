package dev.sluice.adapter.web.signin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.application.port.out.SignIns;
import dev.sluice.domain.identity.Identity;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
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
    @CsvSource({"PROVIDER, PT1H", "TOKEN, PT8H", "LOCAL, PT8H"})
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

    private String code() {
        return URI.create(sessions.oneTimeLink(DBA)).getQuery().substring("code=".length());
    }

    private BrowserSessions at(String origin) {
        return new BrowserSessions(URI.create(origin), store, null, () -> now);
    }
}
