package dev.sluice.architecture;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Parts of the JDK, as patterns over full member names such as {@code java.time.Instant.now()}. */
final class JdkUses {
    static final DescribedPredicate<JavaAccess<?>> OUTSIDE_WORLD =
            matching("a file, a socket, the environment or the clock", """
            java\\.io\\.(File|RandomAccessFile|Console).*
            java\\.(io\\.Print(Stream|Writer)|util\\.Formatter)\\.<init>\\(java\\.lang\\.String.*
            java\\.nio\\.(file|channels)\\..*
            java\\.util\\.(logging|prefs|zip\\.ZipFile|jar\\.JarFile|ServiceLoader|ResourceBundle)\\..*
            java\\.lang\\.(Class|ClassLoader|Module)\\.get(System)?Resource.*
            java\\.net\\.(?!URI\\.|URISyntaxException|URL(En|De)coder|IDN).*
            javax\\.(naming\\.|net\\..*Socket).*
            java\\.lang\\.System\\.(?!arraycopy|identityHashCode).*
            java\\.lang\\.(Runtime|Process|ProcessBuilder|ProcessHandle|management)\\..*
            java\\.lang\\.(Boolean\\.getBoolean|Integer\\.getInteger|Long\\.getLong|Thread\\.sleep)\\(.*
            java\\.util\\.(Locale|TimeZone)\\.getDefault.*
            java\\.time\\..*\\.(now|system\\w*|tick\\w+)\\(.*
            java\\.util\\.(Date\\.<init>\\(\\)|Calendar\\.getInstance.*|GregorianCalendar.*)
            """);

    static final DescribedPredicate<JavaAccess<?>> STANDARD_STREAMS = matching("a standard stream", """
            java\\.lang\\.System\\.(in|out|err|(console|setIn|setOut|setErr)\\(.*)
            java\\.lang\\.IO\\..*
            java\\.io\\.FileDescriptor\\.(in|out|err)
            java\\.lang\\.(ProcessBuilder(\\.inheritIO\\(\\)|\\$Redirect\\.INHERIT)|Thread\\.dumpStack\\(\\))
            .*\\.printStackTrace\\(\\)
            """);

    private JdkUses() {}

    private static DescribedPredicate<JavaAccess<?>> matching(String description, String patterns) {
        Pattern any = Pattern.compile(patterns.lines().collect(Collectors.joining("|")));
        return DescribedPredicate.describe(
                "the target is " + description,
                access -> any.matcher(access.getTarget().getFullName()).matches());
    }
}
