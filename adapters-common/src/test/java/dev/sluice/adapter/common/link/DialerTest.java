package dev.sluice.adapter.common.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.adapter.common.secret.FetchedPassword;
import dev.sluice.adapter.common.secret.FixedPassword;
import dev.sluice.application.port.out.Password;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.secret.Secret;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialerTest {
    private final List<String> tried = new ArrayList<>();
    private final Map<String, RuntimeException> failures = new HashMap<>();
    private final List<Route> routes = Stream.of("a", "b")
            .flatMap(host -> new Route(host, 1, null, new Tls(Tls.Mode.PREFER, "ca.pem", null, null), 1, null)
                    .onAndOff().stream())
            .toList();

    @Test
    void triesEachModeOfAHostBeforeTheNextHost() {
        Stream.of("a tls", "a plain", "b tls").forEach(route -> failures.put(route, ConnectFailure.hungUp()));
        assertThat(Dialer.inOrder(routes, password(false)).dial(this::attempt)).isEqualTo("b plain");
        assertThat(tried).containsExactly("a tls", "a plain", "b tls", "b plain");
        assertThat(routes).noneMatch(route -> route.tls().verifiesIssuer());
    }

    @Test
    void passesOverTheOtherModesOfAHostThatIsNoUse() {
        failures.put("a tls", ConnectFailure.silent().as(ConnectFailure.Kind.HOST));
        Dialer.inOrder(routes, password(false)).dial(this::attempt);
        assertThat(tried).containsExactly("a tls", "b tls");
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 2"})
    void aRejectedLoginGoesNowhereElseAndIsRepeatedOnlyWithAFreshPassword(boolean rotates, int logins) {
        failures.put("a tls", ConnectFailure.loginRejected("No."));
        assertThatThrownBy(() -> Dialer.inOrder(routes, password(rotates)).dial(this::attempt))
                .hasMessageContaining("rejected the login");
        assertThat(tried).containsOnly("a tls").hasSize(logins);
    }

    @Test
    void anyOtherFailureDoesNotLeadOnToPlainText() {
        failures.put("a tls", Code.UNAVAILABLE.refusal("The sslcert cannot be read."));
        assertThatThrownBy(() -> Dialer.inOrder(routes, password(true)).dial(this::attempt))
                .hasMessageContaining("sslcert");
        assertThat(tried).containsExactly("a tls");
    }

    @ParameterizedTest
    @CsvSource({"false, a tls", "true, a plain"})
    void onlyADialerThatRemembersStartsFromWhatWorked(boolean remembers, String second) {
        Dialer dialer =
                remembers ? Dialer.lastGoodFirst(routes, password(false)) : Dialer.inOrder(routes, password(false));
        failures.put("a tls", ConnectFailure.hungUp());
        dialer.dial(this::attempt);
        failures.clear();
        assertThat(dialer.dial(this::attempt)).isEqualTo(second);
    }

    @Test
    void wordsAFailureByItsCauseAndWithoutTheAddress() {
        Map.of(
                        new ConnectException("Connection refused: /10.0.0.7:6379"), "Connection refused. Check",
                        new ConnectException(), "could not be reached",
                        new UnknownHostException("10.0.0.7"), "name is not known",
                        new SocketTimeoutException(), "did not answer",
                        new SSLException(new CertificateException("expired")), "was not accepted (expired)")
                .forEach((cause, words) -> assertThat(ConnectFailure.of(new IllegalStateException(cause), false))
                        .hasMessageContaining(words)
                        .hasMessageNotContaining("10.0.0.7"));
    }

    private String attempt(Route route) {
        String name = route.host() + (route.isEncrypted() ? " tls" : " plain");
        tried.add(name);
        if (failures.containsKey(name)) {
            throw failures.get(name);
        }
        return name;
    }

    private static Password password(boolean rotates) {
        return rotates ? new FetchedPassword(() -> new Secret("fresh"), false) : FixedPassword.NONE;
    }
}
