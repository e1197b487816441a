package dev.sluice.domain.redis;

/**
 * Every command that Sluice runs. A test holds these rows against the server's own COMMAND output.
 *
 * <p>The columns are those of {@link CommandSpec}, and a dash is the first constant of its enum.
 *
 * <ul>
 *   <li>Needs: the permissions, by name. Storing a script needs ddl.
 *   <li>Keys: {@code 1} is a position, {@code 1..} runs to the end, {@code 1../2} takes every second, {@code #1} is a
 *       count followed by that many keys ({@code #1/2}: pairs), and a keyword marks the keys after it. {@code >} marks a destination.
 *   <li>Options: the first position, then each keyword with its number of arguments ({@code #} for one per source key,
 *       {@code *} for all that remain). A final {@code ...} says that data follows.
 * </ul>
 */
final class CommandRows {
    private static final String EXPIRY = "EX1,PX1,EXAT1,PXAT1";
    private static final String COMPARE = "IFEQ1,IFNE1,IFDEQ1,IFDNE1";
    private static final String REFS = "KEEPREF,DELREF,ACKED";
    private static final String SCRIPT = "call,insert,update,delete";
    private static final String AREA = "FROMMEMBER1,FROMLONLAT2,BYRADIUS2,BYBOX3,ASC,DESC,COUNT1,ANY";

    static final String TEXT = """
            # name           arity needs          keys  use      shape    sizing    reach     options
            # Keys
            EXISTS              -2 read          1..    -        -        -         -
            TOUCH               -2 read          1..    -        -        -         -
            TYPE                 2 read          1      -        -        -         -
            TTL                  2 read          1      -        -        -         -
            PTTL                 2 read          1      -        -        -         -
            EXPIRETIME           2 read          1      -        -        -         -
            PEXPIRETIME          2 read          1      -        -        -         -
            OBJECT|ENCODING      3 read          2      tests    -        -         -
            OBJECT|REFCOUNT      3 read          2      tests    -        -         -
            OBJECT|FREQ          3 read          2      -        -        -         -
            OBJECT|IDLETIME      3 read          2      -        -        -         -
            MEMORY|USAGE        -3 read          2      tests    -        samples   -         3:SAMPLES1
            RANDOMKEY            1 read          -      -        key      -         -
            SCAN                -2 read          -      -        -        scan      -         2:MATCH1,COUNT1,TYPE1
            DUMP                 2 read          1      slices   -        dump      -
            SORT_RO             -2 read          1      tests    -        sort      -         2:BY1,GET1,LIMIT2,ASC,DESC,ALPHA
            SORT                -2 insert,update 1,>STORE tests  -        sort      result    2:BY1,GET1,LIMIT2,ASC,DESC,ALPHA,STORE1
            DEL                 -2 delete        1..    -        -        -         keys
            UNLINK              -2 delete        1..    -        -        -         keys
            DELEX               -2 delete        1      -        -        -         keys      2:$COMPARE
            EXPIRE              -3 update        1      -        -        -         keys
            PEXPIRE             -3 update        1      -        -        -         keys
            EXPIREAT            -3 update        1      -        -        -         keys
            PEXPIREAT           -3 update        1      -        -        -         keys
            PERSIST              2 update        1      -        -        -         keys
            RENAME               3 insert,update,delete 1,>2   moves    -        -         keys
            RENAMENX             3 insert,delete 1,>2   moves    -        -         keys
            COPY                -3 insert        1,>2   moves    -        -         keys      3:REPLACE,DB1

            # Strings, bitmaps and HyperLogLog
            GET                  2 read          1      shows    -        strings   -
            MGET                -2 read          1..    shows    by_key   strings   -
            STRLEN               2 read          1      tests    -        -         -
            DIGEST               2 read          1      slices   -        -         -
            GETRANGE             4 read          1      slices   -        substring -
            SUBSTR               4 read          1      slices   -        substring -
            LCS                 -3 read          1,2    slices   -        lcs       -
            SET                 -3 insert,update 1      shows    -        strings   keys      3:NX,XX,GET,KEEPTTL,$EXPIRY,$COMPARE
            SETNX                3 insert        1      -        -        -         keys
            SETEX                4 insert,update 1      -        -        -         keys
            PSETEX               4 insert,update 1      -        -        -         keys
            MSET                -3 insert,update 1../2  -        -        -         keys
            MSETNX              -3 insert        1../2  -        -        -         keys
            MSETEX              -4 insert,update #1/2   -        -        -         keys      2:NX,XX,KEEPTTL,$EXPIRY
            GETSET               3 insert,update 1      shows    -        strings   keys
            GETDEL               2 delete        1      shows    -        strings   keys
            GETEX               -2 update        1      shows    -        strings   keys      2:PERSIST,$EXPIRY
            APPEND               3 insert,update 1      slices   -        -         addition
            SETRANGE             4 insert,update 1      slices   -        -         addition
            INCR                 2 insert,update 1      tests    -        -         addition
            DECR                 2 insert,update 1      tests    -        -         addition
            INCRBY               3 insert,update 1      tests    -        -         addition
            DECRBY               3 insert,update 1      tests    -        -         addition
            INCRBYFLOAT          3 insert,update 1      tests    -        -         addition
            INCREX              -2 insert,update 1      tests    -        -         addition  2:BYINT1,BYFLOAT1,LBOUND1,UBOUND1,SATURATE,PERSIST,ENX,$EXPIRY
            GETBIT               3 read          1      slices   -        -         -
            BITCOUNT            -2 read          1      slices   -        bits      -
            BITPOS              -3 read          1      slices   -        bits      -
            BITFIELD_RO         -2 read          1      slices   -        -         -
            BITFIELD            -2 insert,update 1      slices   -        -         addition
            SETBIT               4 insert,update 1      slices   -        -         addition
            BITOP               -4 insert,update >2,3.. slices   -        bits      keys
            PFCOUNT             -2 read          1..    tests    -        -         -
            PFADD               -2 insert,update 1      tests    -        -         addition
            PFMERGE             -2 insert,update >1,2.. tests    -        -         addition

            # Hashes
            HGET                 3 read          1      shows    by_field fields    -
            HMGET               -3 read          1      shows    by_field fields    -
            HGETALL              2 read          1      shows    map      whole     -
            HKEYS                2 read          1      shows    -        whole     -
            HVALS                2 read          1      shows    values   whole     -
            HLEN                 2 read          1      -        -        -         -
            HEXISTS              3 read          1      -        -        -         -
            HSTRLEN              3 read          1      tests_field -     -         -
            HRANDFIELD          -2 read          1      shows    pairs    random    -         3:WITHVALUES
            HSCAN               -3 read          1      shows    -        scan      -         3:MATCH1,COUNT1,NOVALUES
            HTTL                -5 read          1      -        -        -         -
            HPTTL               -5 read          1      -        -        -         -
            HEXPIRETIME         -5 read          1      -        -        -         -
            HPEXPIRETIME        -5 read          1      -        -        -         -
            HSET                -4 insert,update 1      -        -        -         members
            HMSET               -4 insert,update 1      -        -        -         members
            HSETNX               4 insert        1      -        -        -         members
            HINCRBY              4 insert,update 1      tests_field -     -         addition
            HINCRBYFLOAT         4 insert,update 1      tests_field -     -         addition
            HDEL                -3 delete        1      -        -        -         members
            HEXPIRE             -6 update        1      -        -        -         members   3:NX,XX,GT,LT,FIELDS1,...
            HPEXPIRE            -6 update        1      -        -        -         members   3:NX,XX,GT,LT,FIELDS1,...
            HEXPIREAT           -6 update        1      -        -        -         members   3:NX,XX,GT,LT,FIELDS1,...
            HPEXPIREAT          -6 update        1      -        -        -         members   3:NX,XX,GT,LT,FIELDS1,...
            HPERSIST            -5 update        1      -        -        -         members   2:FIELDS1,...
            HSETEX              -6 insert,update 1      -        -        -         members   2:FNX,FXX,KEEPTTL,$EXPIRY,FIELDS1,...
            HGETEX              -5 update        1      shows    by_field fields    members   2:PERSIST,$EXPIRY,FIELDS1,...
            HGETDEL             -5 delete        1      shows    by_field fields    members   2:FIELDS1,...

            # Lists
            LLEN                 2 read          1      -        -        -         -
            LRANGE               4 read          1      shows    -        range     -
            LINDEX               3 read          1      shows    -        element   -
            LPOS                -3 read          1      tests    -        search    -         3:RANK1,COUNT1,MAXLEN1
            LPUSH               -3 insert        1      -        -        -         addition
            RPUSH               -3 insert        1      -        -        -         addition
            LPUSHX              -3 insert        1      -        -        -         selection
            RPUSHX              -3 insert        1      -        -        -         selection
            LINSERT              5 insert        1      tests    -        -         selection
            LSET                 4 update        1      -        -        -         selection
            LPOP                -2 delete        1      shows    -        pop       selection
            RPOP                -2 delete        1      shows    -        pop       selection
            LMPOP               -4 delete        #1     shows    -        pop       selection 2:LEFT,RIGHT,COUNT1
            LREM                 4 delete        1      tests    -        -         selection
            LTRIM                4 delete        1      -        -        -         selection
            LMOVE                5 insert,delete 1,>2   moves    -        element   selection
            RPOPLPUSH            3 insert,delete 1,>2   moves    -        element   selection

            # Sets
            SCARD                2 read          1      -        -        -         -
            SMEMBERS             2 read          1      shows    set      whole     -
            SISMEMBER            3 read          1      tests    -        -         -
            SMISMEMBER          -3 read          1      tests    -        -         -
            SRANDMEMBER         -2 read          1      shows    -        random    -
            SSCAN               -3 read          1      shows    -        scan      -         3:MATCH1,COUNT1
            SINTER              -2 read          1..    tests    set      algebra   -
            SUNION              -2 read          1..    tests    set      algebra   -
            SDIFF               -2 read          1..    tests    set      algebra   -
            SINTERCARD          -3 read          #1     tests    -        algebra   -         2:LIMIT1
            SADD                -3 insert        1      shows    -        -         members
            SREM                -3 delete        1      shows    -        -         members
            SPOP                -2 delete        1      shows    -        pop       selection
            SMOVE                4 insert,delete 1,>2   tests    -        -         members
            SINTERSTORE         -3 insert,update >1,2.. tests    -        -         result
            SUNIONSTORE         -3 insert,update >1,2.. tests    -        -         result
            SDIFFSTORE          -3 insert,update >1,2.. tests    -        -         result

            # Sorted sets and geo
            ZCARD                2 read          1      -        -        -         -
            ZCOUNT               4 read          1      tests    -        -         -
            ZLEXCOUNT            4 read          1      tests    -        -         -
            ZSCORE               3 read          1      tests    -        -         -
            ZMSCORE             -3 read          1      tests    -        -         -
            ZRANK               -3 read          1      tests    -        -         -
            ZREVRANK            -3 read          1      tests    -        -         -
            ZRANGE              -4 read          1      shows    pairs    range     -         4:BYSCORE,BYLEX,REV,LIMIT2,WITHSCORES
            ZREVRANGE           -4 read          1      shows    pairs    range     -         4:WITHSCORES
            ZRANGEBYSCORE       -4 read          1      tests    pairs    range     -         4:LIMIT2,WITHSCORES
            ZREVRANGEBYSCORE    -4 read          1      tests    pairs    range     -         4:LIMIT2,WITHSCORES
            ZRANGEBYLEX         -4 read          1      tests    -        range     -         4:LIMIT2
            ZREVRANGEBYLEX      -4 read          1      tests    -        range     -         4:LIMIT2
            ZRANDMEMBER         -2 read          1      shows    pairs    random    -         3:WITHSCORES
            ZSCAN               -3 read          1      shows    -        scan      -         3:MATCH1,COUNT1
            ZINTER              -3 read          #1     tests    pairs    algebra   -         2:WEIGHTS#,AGGREGATE1,WITHSCORES
            ZUNION              -3 read          #1     tests    pairs    algebra   -         2:WEIGHTS#,AGGREGATE1,WITHSCORES
            ZDIFF               -3 read          #1     tests    pairs    algebra   -         2:WITHSCORES
            ZINTERCARD          -3 read          #1     tests    -        algebra   -         2:LIMIT1
            ZADD                -4 insert,update 1      shows    -        -         members   2:NX,XX,GT,LT,CH,INCR,...
            ZINCRBY              4 insert,update 1      tests    -        -         addition
            ZREM                -3 delete        1      shows    -        -         members
            ZPOPMIN             -2 delete        1      shows    pairs    pop       selection
            ZPOPMAX             -2 delete        1      shows    pairs    pop       selection
            ZMPOP               -4 delete        #1     shows    -        pop       selection 2:MIN,MAX,COUNT1
            ZREMRANGEBYRANK      4 delete        1      -        -        -         selection
            ZREMRANGEBYSCORE     4 delete        1      tests    -        -         selection
            ZREMRANGEBYLEX       4 delete        1      tests    -        -         selection
            ZRANGESTORE         -5 insert,update >1,2   tests    -        -         result    5:BYSCORE,BYLEX,REV,LIMIT2
            ZINTERSTORE         -4 insert,update >1,#2  tests    -        -         result
            ZUNIONSTORE         -4 insert,update >1,#2  tests    -        -         result
            ZDIFFSTORE          -4 insert,update >1,#2  tests    -        -         result
            GEOPOS              -2 read          1      tests    -        -         -
            GEOHASH             -2 read          1      tests    -        -         -
            GEODIST             -4 read          1      tests    -        -         -
            GEOSEARCH           -7 read          1      tests    -        area      -         2:$AREA,WITHCOORD,WITHDIST,WITHHASH
            GEORADIUS_RO        -6 read          1      tests    -        area      -         6:ASC,DESC,COUNT1,ANY,WITHCOORD,WITHDIST,WITHHASH
            GEORADIUSBYMEMBER_RO -5 read          1      tests    -        area      -         5:ASC,DESC,COUNT1,ANY,WITHCOORD,WITHDIST,WITHHASH
            GEOADD              -5 insert,update 1      shows    -        -         members   2:NX,XX,CH,...
            GEOSEARCHSTORE      -8 insert,update >1,2   tests    -        -         result    3:$AREA,STOREDIST

            # Streams
            XLEN                 2 read          1      -        -        -         -
            XRANGE              -4 read          1      shows    entries  entries   -         4:COUNT1
            XREVRANGE           -4 read          1      shows    entries  entries   -         4:COUNT1
            XREAD               -4 read          STREAMS shows   entries  counted   -         1:COUNT1,BLOCK1,STREAMS*
            XINFO|STREAM        -3 read          2      shows    map      counted   -         3:FULL,COUNT1
            XINFO|GROUPS         3 read          2      -        map      -         -
            XINFO|CONSUMERS      4 read          2      -        map      -         -
            XPENDING            -3 read          1      -        -        pending   -         3:IDLE1,...
            XADD                -5 insert        1      -        -        -         stream    2:NOMKSTREAM,$REFS,IDMP2,IDMPAUTO1,MAXLEN1,MINID1,LIMIT1,...
            XDEL                -3 delete        1      -        -        -         stream
            XDELEX              -5 delete        1      -        -        -         stream    2:$REFS,IDS1,...
            XTRIM               -4 delete        1      -        -        -         stream    2:MAXLEN1,MINID1,LIMIT1,$REFS
            XACK                -4 update        1      -        -        -         stream    3:...
            XACKDEL             -6 update,delete 1      -        -        -         stream    3:$REFS,IDS1,...
            XNACK               -7 update        1      -        -        -         stream    3:SILENT,FAIL,FATAL,IDS1,...
            XREADGROUP          -7 update        STREAMS shows   entries  counted   stream    1:GROUP2,COUNT1,BLOCK1,NOACK,STREAMS*
            XCLAIM              -6 update        1      shows    entries  element   stream    5:...
            XAUTOCLAIM          -6 update        1      shows    entries  counted   stream    6:COUNT1,JUSTID
            XGROUP|CREATE       -5 insert        2      -        -        -         stream
            XGROUP|CREATECONSUMER 5 insert        2      -        -        -         stream
            XGROUP|SETID        -5 update        2      -        -        -         stream
            XGROUP|DELCONSUMER   5 delete        2      -        -        -         stream
            XGROUP|DESTROY       4 delete        2      -        -        -         stream

            # Arrays and vector sets
            ARCOUNT              2 read          1      -        -        -         -
            ARLEN                2 read          1      -        -        -         -
            ARNEXT               2 read          1      -        -        -         -
            ARGET                3 read          1      shows    -        -         -
            ARMGET              -3 read          1      shows    -        -         -
            ARGETRANGE           4 read          1      shows    -        indices   -
            ARSCAN              -4 read          1      shows    -        limited   -         4:LIMIT1
            ARLASTITEMS         -3 read          1      shows    -        limited   -         3:REV
            VCARD                2 read          1      -        -        -         -
            VDIM                 2 read          1      -        -        -         -
            VINFO                2 read          1      -        map      -         -
            VISMEMBER            3 read          1      tests    -        -         -
            VEMB                -3 read          1      tests    -        -         -
            VGETATTR             3 read          1      tests    -        -         -
            VLINKS              -3 read          1      tests    -        -         -
            VRANDMEMBER         -2 read          1      shows    -        limited   -
            VRANGE              -4 read          1      tests    -        limited   -

            # The server
            PING                -1 read          -      -        -        -         -
            ECHO                 2 read          -      -        -        -         -
            TIME                 1 read          -      -        -        -         -
            DBSIZE               1 read          -      -        sum      -         -
            LASTSAVE             1 read          -      -        -        -         -
            INFO                -1 read          -      -        report   -         -
            MEMORY|STATS         2 read          -      -        map      -         -
            SLOWLOG|LEN          2 read          -      -        sum      -         -
            SLOWLOG|GET         -2 read          -      -        slow_log -         -
            CLIENT|LIST         -2 read          -      -        clients  -         -
            CONFIG|GET          -3 read          -      -        settings -         -
            LATENCY|LATEST       2 read          -      -        -        -         -
            LATENCY|HISTORY      3 read          -      -        -        -         -
            LATENCY|HISTOGRAM   -2 read          -      -        map      -         -
            LATENCY|DOCTOR       2 read          -      -        -        -         -
            COMMAND|COUNT        2 read          -      -        -        -         -
            CLUSTER|INFO         2 read          -      -        report   -         -
            CLUSTER|KEYSLOT      3 read          -      -        -        -         -
            CLIENT|KILL         -3 maintain      -      -        -        -         session

            # Scripts
            EVAL                -3 $SCRIPT       #2     tests    -        -         script
            EVAL_RO             -3 $SCRIPT       #2     tests    -        -         script
            EVALSHA             -3 $SCRIPT       #2     tests    -        -         script
            EVALSHA_RO          -3 $SCRIPT       #2     tests    -        -         script
            FCALL               -3 $SCRIPT       #2     tests    -        -         script
            FCALL_RO            -3 $SCRIPT       #2     tests    -        -         script
            SCRIPT|LOAD          3 $SCRIPT,ddl   -     -        -        -         script
            FUNCTION|LOAD       -3 $SCRIPT,ddl   -     -        -        -         script
            """.replace("$EXPIRY", EXPIRY)
            .replace("$AREA", AREA)
            .replace("$SCRIPT", SCRIPT)
            .replace("$COMPARE", COMPARE)
            .replace("$REFS", REFS);

    private CommandRows() {}
}
