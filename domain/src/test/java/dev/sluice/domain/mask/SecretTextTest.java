package dev.sluice.domain.mask;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.name.Glob;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretTextTest {
    /** Put together here, so that no scanner finds a key in the source. */
    private static final String RANDOM = "aB3".repeat(15);

    private final SecretText secrets = new SecretText(Masking.BUILT_IN);

    /** The secret part is between « and », and # stands for random characters. */
    static Stream<String> texts() {
        return """
                $2b$«12$#»
                argon2$argon2id$«v=19$m=65536,t=3,p=4$#$#» is the hash
                pbkdf2_sha256$«600000$salt$#=»
                SCRAM-SHA-256$«4096:#$#:#»
                $P$«#»
                got eyJ«#.#.#» from 10.0.0.1
                next=%2Fin%3Fid%3DeyJ«#.#.#»&x=1
                -----BEGIN RSA PRIVATE KEY-----«¶#¶#¶»-----END RSA PRIVATE KEY-----¶rest
                -----BEGIN PRIVATE KEY-----«¶#»
                use ghp_«#», or sk_live_«#» (sk-«proj-#»)
                line\\nglpat-«#»
                xoxb-«1-2-#» AIza«#»
                https://discord.com/api/webhooks/«12/#»
                AKIA«QQQQ2222QQQQ2222»
                postgres://app:«p@ss:w0rd»@db:5432/shop
                redis://:«open»@cache
                amqp:\\/\\/app:«open»@queue
                https://ghp_«#:x-oauth-basic»@example.com/a.git
                Host: a¶Authorization: Basic «YTpi»¶Accept: */*
                curl -H 'authorization: Bearer «abc»' example.com
                Authorization: Digest «username="a", response="b"»¶Host: a
                Cookie: «sid=1; theme=dark»¶Host: a
                {'HTTP_COOKIE': '«sid=1; a=b»', 'n': 1}
                sent Bearer «#» twice
                POST /login?user=ann&password=«open%21»&next=/
                user%5Bpassword%5D=«open»&user[api_key]=«open»
                Server=db;Pwd=«open»;Database=shop
                User(name=ann, password=«open»)
                auth: { user: 'ann', pass: '«open»' } and /in?user=ann&pass=«123456»
                "user"=>"ann", "pass"=>"«open»"
                mysql --password=«open» shop
                backup --user ann --password «hunter22» --api-key «#» -v
                <db><user>ann</user><password>«two words»</password><wsse:Token>«#»</wsse:Token></db>
                db:¶  password: «open»¶  port: 1
                login with password: «hunter22» failed
                {'user': 'ann', 'password': '«it\\'s open»', 'secret': [b'«x»']}
                {"password"=>"«two words»", "n"=>1}
                body={\\"client_secret\\":\\"«open»\\"} sent
                a:2:{s:9:"smtp_host";s:1:"h";s:13:"smtp_password";s:«4:"o;en"»;}
                user|s:3:"ann";csrf|s:«4:"open"»;
                access_token=«0123456789abcdef»
                PRIVATE_KEY="-----BEGIN PRIVATE KEY-----«¶#¶#¶»-----END PRIVATE KEY-----"
                private_key=-----BEGIN PRIVATE KEY-----«¶#¶»-----END PRIVATE KEY-----
                api_key=Bearer «#»
                Set `password=«open»` or `pwd=«open»`.
                password="«my long password»"
                SET password='«it''s open»', n='a'
                user='' password='«)open»' key='YQ==' secret='«,open»'
                Pwd=«{mysecret»}; password=«$ecret» secret=«@open»
                Authorization: SSWS «#»
                ya29.«c.#» hvb.«#» shppa_«#» xoxc-«#» eyJ«#==.#=.#»
                """.lines().map(line -> line.replace("#", RANDOM).replace('¶', '\n'));
    }

    @ParameterizedTest
    @MethodSource("texts")
    void masksOnlyTheSecretPartAndKnowsACopyOfThat(String marked) {
        String stored = marked.replaceAll("[«»]", "");
        String shown = marked.replaceAll("«[^»]*»", "***");
        assertThat(secrets.mask(stored)).isEqualTo(shown);
        assertThat(secrets.mask(shown)).isEqualTo(shown);
        assertThat(SecretText.holdsMask(shown)).isTrue();
        assertThat(SecretText.holdsMask(stored)).isFalse();
        assertThat(secrets.maskInPlace(stored)).hasSameSizeAs(stored).doesNotContain(RANDOM);
        assertThat(new SecretText(Masking.OFF).mask(stored)).isEqualTo(stored);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "123e4567-e89b-42d3-a456-426614174000",
                "commit=0123456789abcdef0123456789abcdef01234567",
                "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
                "2026-01-02T03:04:05+06:00",
                "https://example.com:8443?to=ann@example.com and ssh://git@example.com:22/a",
                "Wrong password: try again",
                "Access denied (using password: YES)",
                "unrecognized token: \"'two words\"",
                "max_tokens=4096 token=if has_password=1 secret=false",
                "password:reset:1234567",
                "UPDATE u SET password=$1, pwd=?, secret=excluded.secret WHERE a.password = b.hash",
                "password=[FILTERED] secret=${SECRET} pwd=''",
                "Authorization: denied for this user. Fortune cookie: good luck",
                "sk-how-to-write-a-very-long-slug-for-a-blog-post and npm_config_cache",
                "It starts with -----BEGIN PRIVATE KEY----- and goes on.",
                "Password: too short",
                "pass=1532 fail=3, pass: true, Pass=98.5% pass='ok' boarding_pass=A17 second pass: done",
                "--password reset, and --password --verbose",
                "<token>word</token> <password>${PW}</password> <password> </password> login <user> <password> <host>",
                "Password: required",
                "Set `password=${DB_PASSWORD}`. def login(passwd=None):",
                "forgot_password: \"Forgot your password?\"",
                "Password: ******** and secret: ***very*** much so",
                "pw = input(\"Password: \") or ask('Your password:', 3)",
                "The \"Password:\" field is empty",
                "url = \"/in?password=\" + pw + \"&a=1\"",
                "connect(password=os.environ[\"PW\"], secret=getpass())",
                "fetch(url, {credentials: 'include'}) /login?forgot_password=1",
                "SET password=:password, pwd=@Pwd, secret=%(secret)s, api_key = sha256(x) WHERE secret = t1.value",
                "/reset?token={reset_token}&secret={{user.code}} password=\"{{ vault_pw }}\" PASSWORD=$DB_PASSWORD",
                "postgres://app:${DB_PW}@db and mysql://app:<password>@db",
                "Authorization: Bearer <your-token>",
                "https://example.com?at=10:30&to=ann@example.com",
                "***bold*** and /*** a comment ***/ and Rating: ***"
            })
    void leavesOrdinaryText(String text) {
        assertThat(secrets.mask(text)).isEqualTo(text);
        assertThat(SecretText.holdsMask(text)).isFalse();
    }

    @Test
    void knowsACopyOfAKeyThatWasMaskedInPlace() {
        assertThat(SecretText.holdsMask(secrets.maskInPlace("ghp_" + RANDOM))).isTrue();
    }

    @Test
    void unmaskExemptsAName() {
        Masking masking = new Masking(List.of(), List.of(new Glob("page_token")));
        assertThat(new SecretText(masking).mask("page_token=0123456789&pwd=a"))
                .isEqualTo("page_token=0123456789&pwd=***");
    }

    /** A near miss that repeats is what makes a scanner start over at each repetition. */
    @Test
    void theWorkIsLinear() {
        List<String> pieces =
                List.of(("password token cookie Authorization = : => \" ' \\ \\\" ] ) %5D %3D \\n ;s: 9: ://"
                                + " @ / . - -- < > </ $ {{ ${ ? *** a A 7 eyJ sk- SG. $2b$ Bearer Basic -----BEGIN PRIVATE KEY-----   ")
                        .split(" ", -1));
        Random random = new Random(17);
        for (int i = 0; i < 1_000; i++) {
            String unit = (i % 2 == 0 ? pieces.get(random.nextInt(4)) + pieces.get(4 + random.nextInt(3)) : "")
                    + random.ints(random.nextInt(5), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .map(piece -> piece.isEmpty() ? " " : piece)
                            .collect(Collectors.joining());
            int times = 1_500 / Math.max(1, unit.length());
            assertThat(reads(unit.repeat(2 * times))).as(unit).isLessThanOrEqualTo(reads(unit.repeat(times)) * 5 / 2);
        }
    }

    private long reads(String text) {
        long[] reads = {0};
        var _ = secrets.find(new CharSequence() {
            @Override
            public int length() {
                return text.length();
            }

            @Override
            public char charAt(int index) {
                reads[0]++;
                return text.charAt(index);
            }

            @Override
            public CharSequence subSequence(int start, int end) {
                reads[0] += end - start;
                return text.subSequence(start, end);
            }

            @Override
            public String toString() {
                reads[0] += text.length();
                return text;
            }
        });
        return reads[0];
    }

    @Test
    void charactersPastLatin1DoNotMoveASecret() {
        assertThat(secrets.mask("🦩🦩 订 é password=hunter2x 🦩")).isEqualTo("🦩🦩 订 é password=*** 🦩");
    }
}
