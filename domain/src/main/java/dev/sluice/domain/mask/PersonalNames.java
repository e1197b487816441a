package dev.sluice.domain.mask;

import static dev.sluice.domain.mask.BuiltInNames.words;
import static dev.sluice.domain.mask.Segments.singular;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** What the entry {@code @personal} stands for. A name counts by its end: {@code work_email} does, {@code email_subject} not. */
public final class PersonalNames {
    public static final String PRESET = "@personal";

    /** These name a person in a table of people, and a thing anywhere else. */
    public static final List<String> OF_PEOPLE = List.of(
            "name", "username", "user_name", "login", "user_login", "user_nicename", "displayname", "display_name");

    private static final Set<String> ENDINGS = words("""
            email emailaddr phone phonenumber phoneno phonenum telephone mobile mobilenumber mobileno msisdn fax faxnumber
            street streetname address addressline housenumber birthdate dateofbirth dob birthday birthdt bornon
            ip ipv ipaddr remoteaddr forwardedfor taxid taxnumber taxno vatid vatnumber vatno nationalid passportnumber
            passportno iban bankaccount accountnumber accountno routingnumber sortcode firstname lastname middlename
            givenname familyname surname forename fullname maidenname nickname legalname realname fname lname""");

    private static final Set<String> WHOLE_NAMES = words("mail tel tin addr");

    /** Too distinctive to end a word by chance, which matters where {@code homePhone} was folded to one. */
    private static final Set<String> RUN_TOGETHER =
            words("email phone phonenumber address birthdate firstname lastname surname fullname");

    private static final Set<String> LOOKALIKES = words("""
            voicemail iphone microphone headphone smartphone macaddress walletaddress contractaddress tokenaddress
            memoryaddress serveraddress bindaddress listenaddress webaddress serverip""");

    private static final Set<String> PEOPLE = words("""
            user customer person people contact member employee staff patient student subscriber guest recipient
            passenger candidate applicant lead profile""");

    /** Before {@code name}, these say whose it is, as the {@link #PEOPLE} do. */
    private static final Set<String> ROLES = words("billing shipping holder cardholder sender buyer payer author");

    /** After an ending, these still name the value itself. */
    private static final Set<String> FORMS =
            words("normalized canonical lower lowercase hash encrypted e raw old new previous");

    /** At the start, these make a flag or a count, even in a store that has no type to say so. */
    private static final Set<String> FLAGS = words("has is send notify allow show hide use wants receive num total");

    private static final int MOST_SEGMENTS = 3;

    private PersonalNames() {}

    public static boolean matches(String name, Column.Kind kind) {
        if (!matchesInAnyCase(name)) {
            return false;
        }
        List<String> segments = Segments.of(name);
        while (segments.size() > 1 && FORMS.contains(segments.getLast())) {
            segments = segments.subList(0, segments.size() - 1);
        }
        if (kind == Column.Kind.BOOLEAN || segments.isEmpty() || FLAGS.contains(segments.getFirst())) {
            return false;
        }
        List<String> endings = endings(segments);
        if (endings.stream().anyMatch(LOOKALIKES::contains)) {
            return false;
        }
        return endings.stream().anyMatch(ENDINGS::contains)
                || WHOLE_NAMES.contains(String.join("", segments))
                || forms(segments.getLast())
                        .anyMatch(last -> RUN_TOGETHER.stream().anyMatch(last::endsWith))
                || endings.stream().anyMatch(PersonalNames::namesSomeone);
    }

    /** Whether it is {@code users}, {@code auth_user} or the Redis key {@code user:7}, and not {@code user_roles}. */
    public static boolean holdsPeople(TableName table) {
        return Stream.of(table.name().split(":"))
                .map(Segments::of)
                .anyMatch(part -> !part.isEmpty() && PEOPLE.contains(singular(part.getLast())));
    }

    static boolean namesPerson(TableName table, Column column) {
        return column.kind() != Column.Kind.BOOLEAN
                && OF_PEOPLE.contains(column.name().toLowerCase(Locale.ROOT))
                && holdsPeople(table);
    }

    /** Whether some way of putting capitals in the name could make it match. */
    static boolean matchesInAnyCase(String name) {
        String letters = Segments.letters(name);
        return letters.contains("name")
                || ENDINGS.stream().anyMatch(letters::contains)
                || WHOLE_NAMES.stream().anyMatch(letters::startsWith);
    }

    private static boolean namesSomeone(String ending) {
        String whose = ending.endsWith("name") ? ending.substring(0, ending.length() - "name".length()) : "";
        // Catalogs and logs call an account or a set of options so.
        return ROLES.contains(whose) || (PEOPLE.contains(whose) && !whose.equals("user") && !whose.equals("profile"));
    }

    private static List<String> endings(List<String> segments) {
        int size = segments.size();
        return Stream.iterate(1, count -> count <= Math.min(size, MOST_SEGMENTS), count -> count + 1)
                .flatMap(count -> forms(String.join("", segments.subList(size - count, size))))
                .toList();
    }

    private static Stream<String> forms(String word) {
        return Stream.of(word, word.endsWith("sses") ? word.substring(0, word.length() - 2) : singular(word));
    }
}
