<?php
// PHP runs this before every script. PHPUnit has no variable for options, so --log-junit is added to its arguments here.
// It keeps to old syntax and defines nothing, since it shares the process with the project's code.
call_user_func(function () {
    $words = isset($_SERVER['argv']) ? $_SERVER['argv'] : array('');
    if (!preg_match('/^phpunit([-.\d]*\.phar)?$/', basename($words[0])) || !is_writable(__DIR__)) {
        return;
    }
    // phpunit.ts writes the names of the variables that show that a test started this process.
    if (array_filter(array_map('getenv', explode(' ', file_get_contents(__DIR__ . '/inside-a-test'))))) {
        return;
    }
    putenv('PATCHBAY_IN_TEST=1');
    $_ENV['PATCHBAY_IN_TEST'] = $_SERVER['PATCHBAY_IN_TEST'] = '1';

    $line = "\0" . implode("\0", $words) . "\0";
    $option = function ($names) use ($line) {
        return preg_match('/\x00(?:' . $names . ')[\x00=]([^\x00]+)/', $line, $found) ? $found[1] : null;
    };
    $given = $option('-c|--configuration') ?: '.';
    $candidates = array($given, "$given/phpunit.xml", "$given/phpunit.dist.xml", "$given/phpunit.xml.dist");
    $file = current(array_filter($candidates, 'is_file'));
    $settings = $file ? preg_replace('/<!--.*?-->/s', '', file_get_contents($file)) : '';

    $stops = strpos($line, "\0--stop-on-") !== false || preg_match('/\bstopOn\w+\s*=\s*.true/', $settings);
    $report = __DIR__ . '/' . uniqid('', true) . ($stops ? '.stops' : '') . '.xml';

    // PHPUnit writes only one such report, so one that the project asks for is copied.
    $own = $option('--log-junit');
    $logging = '/<(?:junit\s|log\s(?=[^>]*type=.junit))[^>]*?\b(?:outputFile|target)=["\']([^"\']+)/';
    if (!$own && preg_match($logging, $settings, $found)) {
        $own = $found[1][0] === '/' ? $found[1] : dirname($file) . '/' . $found[1];
    }
    if (!$own) {
        array_splice($_SERVER['argv'], 1, 0, array('--log-junit', $report));
        $_SERVER['argc'] += 2;
        return;
    }
    $own = $own[0] === '/' ? $own : getcwd() . '/' . $own;
    $since = time();
    $process = getmypid();
    register_shutdown_function(function () use ($own, $report, $since, $process) {
        clearstatcache();
        if (getmypid() === $process && is_file($own) && filemtime($own) >= $since - 1) {
            copy($own, $report);
        }
    });
});
