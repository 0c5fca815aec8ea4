"""Every variant of hanab.live: its rules, its suits and the site's number for it.

These facts are those of github.com/Hanabi-Live/hanabi-live at 8503cd8, with the two variants of
October 2026. Their numbers, 2426 and 2427, are inferred: the site takes the next free ones. A change
to a variant that cgap has released needs a new `ROWS_VERSION`, so that stores are derived again.

A key lists members of `variants.VariantRule`; `1=Pink` says that hints touch every 1 as they do Pink.
A line is `title | suits | numbers`. `5:16` says that "title (5 Suits)" has number 16, and `*`
stands for as many plain suits as that takes. With a bare number, the title is the whole name.
"""
# ruff: noqa: E501

BY_RULES = {
    "": """
No Variant | Red, Yellow, Green, Blue, Purple | 0
6 Suits | Red, Yellow, Green, Blue, Purple, Teal | 1
4 Suits | Red, Yellow, Green, Blue | 15
3 Suits | Red, Green, Blue | 18
Black | *, Black | 5:21 6:2
Rainbow | *, Rainbow | 3:19 4:17 5:16 6:3
Pink | *, Pink | 3:109 4:108 5:107 6:106
White | *, White | 3:27 4:26 5:22 6:13
Brown | *, Brown | 3:72 4:71 5:70 6:69
Omni | *, Omni | 3:179 4:178 5:177 6:176
Null | *, Null | 3:183 4:182 5:181 6:180
Muddy Rainbow | *, Muddy Rainbow | 3:163 4:162 5:161 6:160
Light Pink | *, Light Pink | 3:167 4:166 5:165 6:164
Prism | *, Prism | 3:1467 4:1466 5:1465 6:1464
Orange | *, Orange | 3:2133 4:2132 5:2131 6:2130
Dark Rainbow | *, Dark Rainbow | 5:23 6:11
Dark Pink | *, Dark Pink | 5:138 6:137
Gray | *, Gray | 5:58 6:59
Dark Brown | *, Dark Brown | 5:90 6:89
Dark Omni | *, Dark Omni | 5:243 6:242
Dark Null | *, Dark Null | 5:256 6:255
Cocoa Rainbow | *, Cocoa Rainbow | 5:291 6:290
Gray Pink | *, Gray Pink | 5:293 6:292
Dark Prism | *, Dark Prism | 5:1469 6:1468
Dark Orange | *, Dark Orange | 5:2135 6:2134
Black & Rainbow | *, Black, Rainbow | 5:66 6:65
Black & Pink | *, Black, Pink | 5:119 6:118
Black & White | *, Black, White | 5:64 6:63
Black & Brown | *, Black, Brown | 5:74 6:73
Black & Omni | *, Black, Omni | 5:187 6:186
Black & Null | *, Black, Null | 5:189 6:188
Black & Muddy Rainbow | *, Black, Muddy Rainbow | 5:759 6:758
Black & Light Pink | *, Black, Light Pink | 5:781 6:780
Black & Prism | *, Black, Prism | 5:1471 6:1470
Black & Dark Rainbow | *, Black, Dark Rainbow | 6:12
Black & Dark Pink | *, Black, Dark Pink | 6:139
Black & Gray | *, Black, Gray | 6:60
Black & Dark Brown | *, Black, Dark Brown | 6:91
Black & Dark Omni | *, Black, Dark Omni | 6:244
Black & Dark Null | *, Black, Dark Null | 6:257
Black & Cocoa Rainbow | *, Black, Cocoa Rainbow | 6:826
Black & Gray Pink | *, Black, Gray Pink | 6:839
Black & Dark Prism | *, Black, Dark Prism | 6:1472
Black & Dark Orange | *, Black, Dark Orange | 6:2426
Rainbow & Pink | *, Rainbow, Pink | 3:149 4:122 5:121 6:120
Rainbow & White | *, Rainbow, White | 4:29 5:28 6:6
Rainbow & Brown | *, Rainbow, Brown | 3:78 4:77 5:76 6:75
Rainbow & Omni | *, Rainbow, Omni | 4:192 5:191 6:190
Rainbow & Null | *, Rainbow, Null | 4:196 5:195 6:194
Rainbow & Muddy Rainbow | *, Rainbow, Muddy Rainbow | 4:1294 5:1293 6:1292
Rainbow & Light Pink | *, Rainbow, Light Pink | 4:784 5:783 6:782
Rainbow & Prism | *, Rainbow, Prism | 4:1475 5:1474 6:1473
Rainbow & Orange | *, Rainbow, Orange | 3:2139 4:2138 5:2137 6:2136
Rainbow & Dark Pink | *, Rainbow, Dark Pink | 5:141 6:140
Rainbow & Gray | *, Rainbow, Gray | 5:68 6:67
Rainbow & Dark Brown | *, Rainbow, Dark Brown | 5:93 6:92
Rainbow & Dark Omni | *, Rainbow, Dark Omni | 5:246 6:245
Rainbow & Dark Null | *, Rainbow, Dark Null | 5:259 6:258
Rainbow & Cocoa Rainbow | *, Rainbow, Cocoa Rainbow | 5:1301 6:1300
Rainbow & Gray Pink | *, Rainbow, Gray Pink | 5:841 6:840
Rainbow & Dark Prism | *, Rainbow, Dark Prism | 5:1478 6:1477
Rainbow & Dark Orange | *, Rainbow, Dark Orange | 5:2141 6:2140
Pink & White | *, Pink, White | 3:126 4:125 5:124 6:123
Pink & Brown | *, Pink, Brown | 3:130 4:129 5:128 6:127
Pink & Omni | *, Pink, Omni | 3:201 4:200 5:199 6:198
Pink & Null | *, Pink, Null | 3:205 4:204 5:203 6:202
Pink & Muddy Rainbow | *, Pink, Muddy Rainbow | 3:763 4:762 5:761 6:760
Pink & Light Pink | *, Pink, Light Pink | 3:1299 4:1298 5:1297 6:1296
Pink & Prism | *, Pink, Prism | 3:1482 4:1481 5:1480 6:1479
Pink & Orange | *, Pink, Orange | 3:2145 4:2144 5:2143 6:2142
Pink & Dark Rainbow | *, Pink, Dark Rainbow | 5:132 6:131
Pink & Gray | *, Pink, Gray | 5:134 6:133
Pink & Dark Brown | *, Pink, Dark Brown | 5:136 6:135
Pink & Dark Omni | *, Pink, Dark Omni | 5:248 6:247
Pink & Dark Null | *, Pink, Dark Null | 5:261 6:260
Pink & Cocoa Rainbow | *, Pink, Cocoa Rainbow | 5:828 6:827
Pink & Gray Pink | *, Pink, Gray Pink | 5:1303 6:1302
Pink & Dark Prism | *, Pink, Dark Prism | 5:1484 6:1483
Pink & Dark Orange | *, Pink, Dark Orange | 5:2147 6:2146
White & Brown | *, White, Brown | 3:82 4:81 5:80 6:79
White & Omni | *, White, Omni | 3:209 4:208 5:207 6:206
White & Null | *, White, Null | 3:213 4:212 5:211 6:210
White & Muddy Rainbow | *, White, Muddy Rainbow | 3:767 4:766 5:765 6:764
White & Light Pink | *, White, Light Pink | 3:789 4:788 5:787 6:786
White & Prism | *, White, Prism | 4:1487 5:1486 6:1485
White & Orange | *, White, Orange | 3:2151 4:2150 5:2149 6:2148
White & Dark Rainbow | *, White, Dark Rainbow | 5:84 6:83
White & Dark Pink | *, White, Dark Pink | 5:143 6:142
White & Dark Brown | *, White, Dark Brown | 5:95 6:94
White & Dark Omni | *, White, Dark Omni | 5:250 6:249
White & Dark Null | *, White, Dark Null | 5:263 6:262
White & Cocoa Rainbow | *, White, Cocoa Rainbow | 5:830 6:829
White & Gray Pink | *, White, Gray Pink | 5:843 6:842
White & Dark Prism | *, White, Dark Prism | 5:1490 6:1489
White & Dark Orange | *, White, Dark Orange | 5:2153 6:2152
Brown & Omni | *, Brown, Omni | 3:217 4:216 5:215 6:214
Brown & Null | *, Brown, Null | 3:221 4:220 5:219 6:218
Brown & Muddy Rainbow | *, Brown, Muddy Rainbow | 3:771 4:770 5:769 6:768
Brown & Light Pink | *, Brown, Light Pink | 3:793 4:792 5:791 6:790
Brown & Prism | *, Brown, Prism | 3:1494 4:1493 5:1492 6:1491
Brown & Orange | *, Brown, Orange | 3:2157 4:2156 5:2155 6:2154
Brown & Dark Rainbow | *, Brown, Dark Rainbow | 5:86 6:85
Brown & Dark Pink | *, Brown, Dark Pink | 5:145 6:144
Brown & Gray | *, Brown, Gray | 5:88 6:87
Brown & Dark Omni | *, Brown, Dark Omni | 5:252 6:251
Brown & Dark Null | *, Brown, Dark Null | 5:265 6:264
Brown & Cocoa Rainbow | *, Brown, Cocoa Rainbow | 5:832 6:831
Brown & Gray Pink | *, Brown, Gray Pink | 5:845 6:844
Brown & Dark Prism | *, Brown, Dark Prism | 5:1496 6:1495
Brown & Dark Orange | *, Brown, Dark Orange | 5:2159 6:2158
Omni & Null | *, Omni, Null | 3:225 4:224 5:223 6:222
Omni & Muddy Rainbow | *, Omni, Muddy Rainbow | 3:775 4:774 5:773 6:772
Omni & Light Pink | *, Omni, Light Pink | 3:797 4:796 5:795 6:794
Omni & Prism | *, Omni, Prism | 4:1499 5:1498 6:1497
Omni & Orange | *, Omni, Orange | 3:2163 4:2162 5:2161 6:2160
Omni & Dark Rainbow | *, Omni, Dark Rainbow | 5:227 6:226
Omni & Dark Pink | *, Omni, Dark Pink | 5:231 6:230
Omni & Gray | *, Omni, Gray | 5:235 6:234
Omni & Dark Brown | *, Omni, Dark Brown | 5:239 6:238
Omni & Dark Null | *, Omni, Dark Null | 5:267 6:266
Omni & Cocoa Rainbow | *, Omni, Cocoa Rainbow | 5:834 6:833
Omni & Gray Pink | *, Omni, Gray Pink | 5:847 6:846
Omni & Dark Prism | *, Omni, Dark Prism | 5:1502 6:1501
Omni & Dark Orange | *, Omni, Dark Orange | 5:2165 6:2164
Null & Muddy Rainbow | *, Null, Muddy Rainbow | 3:779 4:778 5:777 6:776
Null & Light Pink | *, Null, Light Pink | 3:801 4:800 5:799 6:798
Null & Prism | *, Null, Prism | 4:1505 5:1504 6:1503
Null & Orange | *, Null, Orange | 3:2169 4:2168 5:2167 6:2166
Null & Dark Rainbow | *, Null, Dark Rainbow | 5:229 6:228
Null & Dark Pink | *, Null, Dark Pink | 5:233 6:232
Null & Gray | *, Null, Gray | 5:237 6:236
Null & Dark Brown | *, Null, Dark Brown | 5:241 6:240
Null & Dark Omni | *, Null, Dark Omni | 5:254 6:253
Null & Cocoa Rainbow | *, Null, Cocoa Rainbow | 5:836 6:835
Null & Gray Pink | *, Null, Gray Pink | 5:849 6:848
Null & Dark Prism | *, Null, Dark Prism | 5:1508 6:1507
Null & Dark Orange | *, Null, Dark Orange | 5:2171 6:2170
Muddy Rainbow & Light Pink | *, Muddy Rainbow, Light Pink | 3:805 4:804 5:803 6:802
Muddy Rainbow & Prism | *, Muddy Rainbow, Prism | 4:1511 5:1510 6:1509
Muddy Rainbow & Orange | *, Muddy Rainbow, Orange | 3:2175 4:2174 5:2173 6:2172
Muddy Rainbow & Dark Rainbow | *, Muddy Rainbow, Dark Rainbow | 5:1305 6:1304
Muddy Rainbow & Dark Pink | *, Muddy Rainbow, Dark Pink | 5:809 6:808
Muddy Rainbow & Gray | *, Muddy Rainbow, Gray | 5:811 6:810
Muddy Rainbow & Dark Brown | *, Muddy Rainbow, Dark Brown | 5:815 6:814
Muddy Rainbow & Dark Omni | *, Muddy Rainbow, Dark Omni | 5:819 6:818
Muddy Rainbow & Dark Null | *, Muddy Rainbow, Dark Null | 5:823 6:822
Muddy Rainbow & Gray Pink | *, Muddy Rainbow, Gray Pink | 5:851 6:850
Muddy Rainbow & Dark Prism | *, Muddy Rainbow, Dark Prism | 5:1514 6:1513
Muddy Rainbow & Dark Orange | *, Muddy Rainbow, Dark Orange | 5:2177 6:2176
Light Pink & Prism | *, Light Pink, Prism | 4:1517 5:1516 6:1515
Light Pink & Orange | *, Light Pink, Orange | 3:2181 4:2180 5:2179 6:2178
Light Pink & Dark Rainbow | *, Light Pink, Dark Rainbow | 5:807 6:806
Light Pink & Dark Pink | *, Light Pink, Dark Pink | 5:1307 6:1306
Light Pink & Gray | *, Light Pink, Gray | 5:813 6:812
Light Pink & Dark Brown | *, Light Pink, Dark Brown | 5:817 6:816
Light Pink & Dark Omni | *, Light Pink, Dark Omni | 5:821 6:820
Light Pink & Dark Null | *, Light Pink, Dark Null | 5:825 6:824
Light Pink & Cocoa Rainbow | *, Light Pink, Cocoa Rainbow | 5:838 6:837
Light Pink & Dark Prism | *, Light Pink, Dark Prism | 5:1520 6:1519
Light Pink & Dark Orange | *, Light Pink, Dark Orange | 5:2183 6:2182
Prism & Orange | *, Prism, Orange | 3:2187 4:2186 5:2185 6:2184
Prism & Dark Rainbow | *, Prism, Dark Rainbow | 5:1522 6:1521
Prism & Dark Pink | *, Prism, Dark Pink | 5:1524 6:1523
Prism & Gray | *, Prism, Gray | 5:1526 6:1525
Prism & Dark Brown | *, Prism, Dark Brown | 5:1528 6:1527
Prism & Dark Omni | *, Prism, Dark Omni | 5:1530 6:1529
Prism & Dark Null | *, Prism, Dark Null | 5:1532 6:1531
Prism & Cocoa Rainbow | *, Prism, Cocoa Rainbow | 5:1534 6:1533
Prism & Gray Pink | *, Prism, Gray Pink | 5:1536 6:1535
Prism & Dark Orange | *, Prism, Dark Orange | 5:2189 6:2188
Orange & Dark Rainbow | *, Orange, Dark Rainbow | 5:2191 6:2190
Orange & Dark Pink | *, Orange, Dark Pink | 5:2193 6:2192
Orange & Gray | *, Orange, Gray | 5:2195 6:2194
Orange & Dark Brown | *, Orange, Dark Brown | 5:2197 6:2196
Orange & Dark Omni | *, Orange, Dark Omni | 5:2199 6:2198
Orange & Dark Null | *, Orange, Dark Null | 5:2201 6:2200
Orange & Cocoa Rainbow | *, Orange, Cocoa Rainbow | 5:2203 6:2202
Orange & Gray Pink | *, Orange, Gray Pink | 5:2205 6:2204
Orange & Dark Prism | *, Orange, Dark Prism | 5:2207 6:2206
Dark Rainbow & Dark Pink | *, Dark Rainbow, Dark Pink | 6:146
Dark Rainbow & Gray | *, Dark Rainbow, Gray | 6:62
Dark Rainbow & Dark Brown | *, Dark Rainbow, Dark Brown | 6:96
Dark Rainbow & Dark Omni | *, Dark Rainbow, Dark Omni | 6:268
Dark Rainbow & Dark Null | *, Dark Rainbow, Dark Null | 6:269
Dark Rainbow & Cocoa Rainbow | *, Dark Rainbow, Cocoa Rainbow | 6:1308
Dark Rainbow & Gray Pink | *, Dark Rainbow, Gray Pink | 6:852
Dark Rainbow & Dark Prism | *, Dark Rainbow, Dark Prism | 6:1537
Dark Rainbow & Dark Orange | *, Dark Rainbow, Dark Orange | 6:2208
Dark Pink & Gray | *, Dark Pink, Gray | 6:147
Dark Pink & Dark Brown | *, Dark Pink, Dark Brown | 6:148
Dark Pink & Dark Omni | *, Dark Pink, Dark Omni | 6:270
Dark Pink & Dark Null | *, Dark Pink, Dark Null | 6:271
Dark Pink & Cocoa Rainbow | *, Dark Pink, Cocoa Rainbow | 6:853
Dark Pink & Gray Pink | *, Dark Pink, Gray Pink | 6:1309
Dark Pink & Dark Prism | *, Dark Pink, Dark Prism | 6:1538
Dark Pink & Dark Orange | *, Dark Pink, Dark Orange | 6:2209
Gray & Dark Brown | *, Gray, Dark Brown | 6:97
Gray & Dark Omni | *, Gray, Dark Omni | 6:272
Gray & Dark Null | *, Gray, Dark Null | 6:273
Gray & Cocoa Rainbow | *, Gray, Cocoa Rainbow | 6:854
Gray & Gray Pink | *, Gray, Gray Pink | 6:855
Gray & Dark Prism | *, Gray, Dark Prism | 6:1539
Gray & Dark Orange | *, Gray, Dark Orange | 6:2210
Dark Brown & Dark Omni | *, Dark Brown, Dark Omni | 6:274
Dark Brown & Dark Null | *, Dark Brown, Dark Null | 6:275
Dark Brown & Cocoa Rainbow | *, Dark Brown, Cocoa Rainbow | 6:856
Dark Brown & Gray Pink | *, Dark Brown, Gray Pink | 6:857
Dark Brown & Dark Prism | *, Dark Brown, Dark Prism | 6:1540
Dark Brown & Dark Orange | *, Dark Brown, Dark Orange | 6:2211
Dark Omni & Dark Null | *, Dark Omni, Dark Null | 6:276
Dark Omni & Cocoa Rainbow | *, Dark Omni, Cocoa Rainbow | 6:858
Dark Omni & Gray Pink | *, Dark Omni, Gray Pink | 6:859
Dark Omni & Dark Prism | *, Dark Omni, Dark Prism | 6:1541
Dark Omni & Dark Orange | *, Dark Omni, Dark Orange | 6:2212
Dark Null & Cocoa Rainbow | *, Dark Null, Cocoa Rainbow | 6:860
Dark Null & Gray Pink | *, Dark Null, Gray Pink | 6:861
Dark Null & Dark Prism | *, Dark Null, Dark Prism | 6:1542
Dark Null & Dark Orange | *, Dark Null, Dark Orange | 6:2213
Cocoa Rainbow & Gray Pink | *, Cocoa Rainbow, Gray Pink | 6:862
Cocoa Rainbow & Dark Prism | *, Cocoa Rainbow, Dark Prism | 6:1543
Cocoa Rainbow & Dark Orange | *, Cocoa Rainbow, Dark Orange | 6:2214
Gray Pink & Dark Prism | *, Gray Pink, Dark Prism | 6:1544
Gray Pink & Dark Orange | *, Gray Pink, Dark Orange | 6:2215
Dark Prism & Dark Orange | *, Dark Prism, Dark Orange | 6:2216
Ambiguous | Tomato, Mahogany, Emerald, Olive, Berry, Navy | 6:8
Ambiguous | Tomato, Mahogany, Berry, Navy | 4:30
Ambiguous & Black | Tomato, Mahogany, Berry, Navy, Black | 5:1352
Ambiguous & Rainbow | Tomato, Mahogany, Berry, Navy, Rainbow | 5:32
Ambiguous & Pink | Tomato, Mahogany, Berry, Navy, Pink | 5:1354
Ambiguous & Pink | Tomato, Mahogany, Pink | 3:1355
Ambiguous & White | Tomato, Mahogany, Berry, Navy, White | 5:31
Ambiguous & White | Tomato, Mahogany, White | 3:1360
Ambiguous & Brown | Tomato, Mahogany, Berry, Navy, Brown | 5:1361
Ambiguous & Brown | Tomato, Mahogany, Brown | 3:1362
Ambiguous & Omni | Tomato, Mahogany, Berry, Navy, Omni | 5:1363
Ambiguous & Omni | Tomato, Mahogany, Omni | 3:1364
Ambiguous & Null | Tomato, Mahogany, Berry, Navy, Null | 5:1365
Ambiguous & Null | Tomato, Mahogany, Null | 3:1366
Ambiguous & Muddy Rainbow | Tomato, Mahogany, Berry, Navy, Muddy Rainbow | 5:1367
Ambiguous & Muddy Rainbow | Tomato, Mahogany, Muddy Rainbow | 3:1368
Ambiguous & Light Pink | Tomato, Mahogany, Berry, Navy, Light Pink | 5:1369
Ambiguous & Light Pink | Tomato, Mahogany, Light Pink | 3:1370
Ambiguous & Prism | Tomato, Mahogany, Berry, Navy, Prism | 5:1641
Ambiguous & Orange | Tomato, Mahogany, Berry, Navy, Orange | 5:2325
Ambiguous & Orange | Tomato, Mahogany, Orange | 3:2326
Ambiguous & Dark Rainbow | Tomato, Mahogany, Berry, Navy, Dark Rainbow | 5:1371
Ambiguous & Dark Pink | Tomato, Mahogany, Berry, Navy, Dark Pink | 5:1372
Ambiguous & Gray | Tomato, Mahogany, Berry, Navy, Gray | 5:1373
Ambiguous & Dark Brown | Tomato, Mahogany, Berry, Navy, Dark Brown | 5:1374
Ambiguous & Dark Omni | Tomato, Mahogany, Berry, Navy, Dark Omni | 5:1375
Ambiguous & Dark Null | Tomato, Mahogany, Berry, Navy, Dark Null | 5:1376
Ambiguous & Cocoa Rainbow | Tomato, Mahogany, Berry, Navy, Cocoa Rainbow | 5:1377
Ambiguous & Gray Pink | Tomato, Mahogany, Berry, Navy, Gray Pink | 5:1378
Ambiguous & Dark Prism | Tomato, Mahogany, Berry, Navy, Dark Prism | 5:1643
Ambiguous & Dark Orange | Tomato, Mahogany, Berry, Navy, Dark Orange | 5:2327
Very Ambiguous | Tomato, Mahogany, Carrot, Berry, Navy, Sky | 6:9
Very Ambiguous | Berry, Navy, Sky | 3:287
Very Ambiguous & Pink | Berry, Navy, Sky, Pink | 4:1390
Very Ambiguous & White | Berry, Navy, Sky, White | 4:1393
Very Ambiguous & Brown | Berry, Navy, Sky, Brown | 4:1396
Very Ambiguous & Omni | Berry, Navy, Sky, Omni | 4:1399
Very Ambiguous & Null | Berry, Navy, Sky, Null | 4:1402
Very Ambiguous & Muddy Rainbow | Berry, Navy, Sky, Muddy Rainbow | 4:1405
Very Ambiguous & Light Pink | Berry, Navy, Sky, Light Pink | 4:1408
Very Ambiguous & Orange | Berry, Navy, Sky, Orange | 4:2328
Extremely Ambiguous | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Ocean EA | 6:288
Extremely Ambiguous | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA | 5:289
Extremely Ambiguous | Ice EA, Aqua EA, Sky EA, Berry EA | 4:282
Extremely Ambiguous & Black | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Black | 6:1379
Extremely Ambiguous & Black | Ice EA, Aqua EA, Sky EA, Berry EA, Black | 5:1382
Extremely Ambiguous & Pink | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Pink | 6:1388
Extremely Ambiguous & Pink | Ice EA, Aqua EA, Sky EA, Berry EA, Pink | 5:1389
Extremely Ambiguous & White | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, White | 6:1391
Extremely Ambiguous & White | Ice EA, Aqua EA, Sky EA, Berry EA, White | 5:1392
Extremely Ambiguous & Brown | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Brown | 6:1394
Extremely Ambiguous & Brown | Ice EA, Aqua EA, Sky EA, Berry EA, Brown | 5:1395
Extremely Ambiguous & Omni | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Omni | 6:1397
Extremely Ambiguous & Omni | Ice EA, Aqua EA, Sky EA, Berry EA, Omni | 5:1398
Extremely Ambiguous & Null | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Null | 6:1400
Extremely Ambiguous & Null | Ice EA, Aqua EA, Sky EA, Berry EA, Null | 5:1401
Extremely Ambiguous & Muddy Rainbow | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Muddy Rainbow | 6:1403
Extremely Ambiguous & Muddy Rainbow | Ice EA, Aqua EA, Sky EA, Berry EA, Muddy Rainbow | 5:1404
Extremely Ambiguous & Light Pink | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Light Pink | 6:1406
Extremely Ambiguous & Light Pink | Ice EA, Aqua EA, Sky EA, Berry EA, Light Pink | 5:1407
Extremely Ambiguous & Orange | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Orange | 6:2329
Extremely Ambiguous & Orange | Ice EA, Aqua EA, Sky EA, Berry EA, Orange | 5:2330
Extremely Ambiguous & Dark Rainbow | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Dark Rainbow | 6:1409
Extremely Ambiguous & Dark Rainbow | Ice EA, Aqua EA, Sky EA, Berry EA, Dark Rainbow | 5:1410
Extremely Ambiguous & Dark Pink | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Dark Pink | 6:1411
Extremely Ambiguous & Dark Pink | Ice EA, Aqua EA, Sky EA, Berry EA, Dark Pink | 5:1412
Extremely Ambiguous & Gray | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Gray | 6:1413
Extremely Ambiguous & Gray | Ice EA, Aqua EA, Sky EA, Berry EA, Gray | 5:1414
Extremely Ambiguous & Dark Brown | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Dark Brown | 6:1415
Extremely Ambiguous & Dark Brown | Ice EA, Aqua EA, Sky EA, Berry EA, Dark Brown | 5:1416
Extremely Ambiguous & Dark Omni | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Dark Omni | 6:1417
Extremely Ambiguous & Dark Omni | Ice EA, Aqua EA, Sky EA, Berry EA, Dark Omni | 5:1418
Extremely Ambiguous & Dark Null | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Dark Null | 6:1419
Extremely Ambiguous & Dark Null | Ice EA, Aqua EA, Sky EA, Berry EA, Dark Null | 5:1420
Extremely Ambiguous & Cocoa Rainbow | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Cocoa Rainbow | 6:1421
Extremely Ambiguous & Cocoa Rainbow | Ice EA, Aqua EA, Sky EA, Berry EA, Cocoa Rainbow | 5:1422
Extremely Ambiguous & Gray Pink | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Gray Pink | 6:1423
Extremely Ambiguous & Gray Pink | Ice EA, Aqua EA, Sky EA, Berry EA, Gray Pink | 5:1424
Extremely Ambiguous & Dark Orange | Ice EA, Aqua EA, Sky EA, Berry EA, Navy EA, Dark Orange | 6:2331
Extremely Ambiguous & Dark Orange | Ice EA, Aqua EA, Sky EA, Berry EA, Dark Orange | 5:2332
Matryoshka | Ruby, Yam, Geas, Beatnik, Plum, Taupe | 6:150
Matryoshka | Ruby, Yam, Geas, Beatnik, Plum | 5:193
Matryoshka | Ruby, Yam, Geas, Beatnik | 4:197
Matryoshka | Ruby, Yam, Geas | 3:785
Matryoshka & Black | Ruby, Yam, Geas, Beatnik, Plum, Black | 6:1295
Matryoshka & Black | Ruby, Yam, Geas, Beatnik, Black | 5:1476
Matryoshka & Rainbow | Ruby, Yam, Geas, Beatnik, Plum, Rainbow | 6:1488
Matryoshka & Rainbow | Ruby, Yam, Geas, Beatnik, Rainbow | 5:1500
Matryoshka & Rainbow | Ruby, Yam, Geas, Rainbow | 4:1506
Matryoshka & Rainbow | Ruby, Yam, Rainbow | 3:1512
Matryoshka & Pink | Ruby, Yam, Geas, Beatnik, Plum, Pink | 6:1518
Matryoshka & Pink | Ruby, Yam, Geas, Beatnik, Pink | 5:2020
Matryoshka & Pink | Ruby, Yam, Geas, Pink | 4:2021
Matryoshka & Pink | Ruby, Yam, Pink | 3:2022
Matryoshka & White | Ruby, Yam, Geas, Beatnik, Plum, White | 6:2023
Matryoshka & White | Ruby, Yam, Geas, Beatnik, White | 5:2024
Matryoshka & White | Ruby, Yam, Geas, White | 4:2025
Matryoshka & White | Ruby, Yam, White | 3:2026
Matryoshka & Brown | Ruby, Yam, Geas, Beatnik, Plum, Brown | 6:2027
Matryoshka & Brown | Ruby, Yam, Geas, Beatnik, Brown | 5:2028
Matryoshka & Brown | Ruby, Yam, Geas, Brown | 4:2029
Matryoshka & Brown | Ruby, Yam, Brown | 3:2030
Matryoshka & Omni | Ruby, Yam, Geas, Beatnik, Plum, Omni | 6:2031
Matryoshka & Omni | Ruby, Yam, Geas, Beatnik, Omni | 5:2032
Matryoshka & Omni | Ruby, Yam, Geas, Omni | 4:2033
Matryoshka & Omni | Ruby, Yam, Omni | 3:2034
Matryoshka & Null | Ruby, Yam, Geas, Beatnik, Plum, Null | 6:2035
Matryoshka & Null | Ruby, Yam, Geas, Beatnik, Null | 5:2036
Matryoshka & Null | Ruby, Yam, Geas, Null | 4:2037
Matryoshka & Null | Ruby, Yam, Null | 3:2038
Matryoshka & Muddy Rainbow | Ruby, Yam, Geas, Beatnik, Plum, Muddy Rainbow | 6:2039
Matryoshka & Muddy Rainbow | Ruby, Yam, Geas, Beatnik, Muddy Rainbow | 5:2040
Matryoshka & Muddy Rainbow | Ruby, Yam, Geas, Muddy Rainbow | 4:2041
Matryoshka & Muddy Rainbow | Ruby, Yam, Muddy Rainbow | 3:2042
Matryoshka & Light Pink | Ruby, Yam, Geas, Beatnik, Plum, Light Pink | 6:2043
Matryoshka & Light Pink | Ruby, Yam, Geas, Beatnik, Light Pink | 5:2044
Matryoshka & Light Pink | Ruby, Yam, Geas, Light Pink | 4:2045
Matryoshka & Light Pink | Ruby, Yam, Light Pink | 3:2046
Matryoshka & Prism | Ruby, Yam, Geas, Beatnik, Plum, Prism | 6:2047
Matryoshka & Prism | Ruby, Yam, Geas, Beatnik, Prism | 5:2048
Matryoshka & Prism | Ruby, Yam, Geas, Prism | 4:2049
Matryoshka & Prism | Ruby, Yam, Prism | 3:2050
Matryoshka & Orange | Ruby, Yam, Geas, Beatnik, Plum, Orange | 6:2333
Matryoshka & Orange | Ruby, Yam, Geas, Beatnik, Orange | 5:2334
Matryoshka & Orange | Ruby, Yam, Geas, Orange | 4:2335
Matryoshka & Orange | Ruby, Yam, Orange | 3:2336
Matryoshka & Dark Rainbow | Ruby, Yam, Geas, Beatnik, Plum, Dark Rainbow | 6:2051
Matryoshka & Dark Rainbow | Ruby, Yam, Geas, Beatnik, Dark Rainbow | 5:2052
Matryoshka & Dark Pink | Ruby, Yam, Geas, Beatnik, Plum, Dark Pink | 6:2053
Matryoshka & Dark Pink | Ruby, Yam, Geas, Beatnik, Dark Pink | 5:2054
Matryoshka & Gray | Ruby, Yam, Geas, Beatnik, Plum, Gray | 6:2055
Matryoshka & Gray | Ruby, Yam, Geas, Beatnik, Gray | 5:2056
Matryoshka & Dark Brown | Ruby, Yam, Geas, Beatnik, Plum, Dark Brown | 6:2057
Matryoshka & Dark Brown | Ruby, Yam, Geas, Beatnik, Dark Brown | 5:2058
Matryoshka & Dark Omni | Ruby, Yam, Geas, Beatnik, Plum, Dark Omni | 6:2059
Matryoshka & Dark Omni | Ruby, Yam, Geas, Beatnik, Dark Omni | 5:2060
Matryoshka & Dark Null | Ruby, Yam, Geas, Beatnik, Plum, Dark Null | 6:2061
Matryoshka & Dark Null | Ruby, Yam, Geas, Beatnik, Dark Null | 5:2062
Matryoshka & Cocoa Rainbow | Ruby, Yam, Geas, Beatnik, Plum, Cocoa Rainbow | 6:2063
Matryoshka & Cocoa Rainbow | Ruby, Yam, Geas, Beatnik, Cocoa Rainbow | 5:2064
Matryoshka & Gray Pink | Ruby, Yam, Geas, Beatnik, Plum, Gray Pink | 6:2065
Matryoshka & Gray Pink | Ruby, Yam, Geas, Beatnik, Gray Pink | 5:2066
Matryoshka & Dark Prism | Ruby, Yam, Geas, Beatnik, Plum, Dark Prism | 6:2067
Matryoshka & Dark Prism | Ruby, Yam, Geas, Beatnik, Dark Prism | 5:2068
Matryoshka & Dark Orange | Ruby, Yam, Geas, Beatnik, Plum, Dark Orange | 6:2337
Matryoshka & Dark Orange | Ruby, Yam, Geas, Beatnik, Dark Orange | 5:2338
Dual-Color | Tangerine, Violet, Maroon, Jade, Tan, Cobalt | 6:4
Dual-Color | Tangerine, Lime, Cyan, Indigo, Cardinal | 5:36
Dual-Color | Tangerine, Violet, Jade | 3:37
Dual-Color & Black | Tangerine, Lime, Cyan, Indigo, Cardinal, Black | 6:1425
Dual-Color & Rainbow | Tangerine, Lime, Cyan, Indigo, Cardinal, Rainbow | 6:5
Dual-Color & Rainbow | Tangerine, Violet, Jade, Rainbow | 4:38
Dual-Color & Pink | Tangerine, Lime, Cyan, Indigo, Cardinal, Pink | 6:1426
Dual-Color & Pink | Tangerine, Violet, Jade, Pink | 4:1427
Dual-Color & White | Tangerine, Lime, Cyan, Indigo, Cardinal, White | 6:1428
Dual-Color & White | Tangerine, Violet, Jade, White | 4:1429
Dual-Color & Brown | Tangerine, Lime, Cyan, Indigo, Cardinal, Brown | 6:1430
Dual-Color & Brown | Tangerine, Violet, Jade, Brown | 4:1431
Dual-Color & Omni | Tangerine, Lime, Cyan, Indigo, Cardinal, Omni | 6:1432
Dual-Color & Omni | Tangerine, Violet, Jade, Omni | 4:1433
Dual-Color & Null | Tangerine, Lime, Cyan, Indigo, Cardinal, Null | 6:1434
Dual-Color & Null | Tangerine, Violet, Jade, Null | 4:1435
Dual-Color & Muddy Rainbow | Tangerine, Lime, Cyan, Indigo, Cardinal, Muddy Rainbow | 6:1436
Dual-Color & Muddy Rainbow | Tangerine, Violet, Jade, Muddy Rainbow | 4:1437
Dual-Color & Light Pink | Tangerine, Lime, Cyan, Indigo, Cardinal, Light Pink | 6:1438
Dual-Color & Light Pink | Tangerine, Violet, Jade, Light Pink | 4:1439
Dual-Color & Prism | Tangerine, Lime, Cyan, Indigo, Cardinal, Prism | 6:1649
Dual-Color & Prism | Tangerine, Violet, Jade, Prism | 4:1650
Dual-Color & Orange | Tangerine, Lime, Cyan, Indigo, Cardinal, Orange | 6:2339
Dual-Color & Orange | Tangerine, Violet, Jade, Orange | 4:2340
Dual-Color & Dark Rainbow | Tangerine, Lime, Cyan, Indigo, Cardinal, Dark Rainbow | 6:1440
Dual-Color & Dark Pink | Tangerine, Lime, Cyan, Indigo, Cardinal, Dark Pink | 6:1441
Dual-Color & Gray | Tangerine, Lime, Cyan, Indigo, Cardinal, Gray | 6:1442
Dual-Color & Dark Brown | Tangerine, Lime, Cyan, Indigo, Cardinal, Dark Brown | 6:1443
Dual-Color & Dark Omni | Tangerine, Lime, Cyan, Indigo, Cardinal, Dark Omni | 6:1444
Dual-Color & Dark Null | Tangerine, Lime, Cyan, Indigo, Cardinal, Dark Null | 6:1445
Dual-Color & Cocoa Rainbow | Tangerine, Lime, Cyan, Indigo, Cardinal, Cocoa Rainbow | 6:1446
Dual-Color & Gray Pink | Tangerine, Lime, Cyan, Indigo, Cardinal, Gray Pink | 6:1447
Dual-Color & Dark Prism | Tangerine, Lime, Cyan, Indigo, Cardinal, Dark Prism | 6:1651
Dual-Color & Dark Orange | Tangerine, Lime, Cyan, Indigo, Cardinal, Dark Orange | 6:2341
Special Mix | Black, Rainbow, Pink, White, Brown | 5:159
Special Mix | Black, Rainbow, Pink, White, Brown, Null | 6:185
Ambiguous Mix | Tomato, Mahogany, Sky, Navy, Black, White | 20
Dual-Color Mix | Tangerine, Violet, Jade, Black, Rainbow, White | 7
Ambiguous & Dual-Color Mix | Peach, Tangerine, Magenta, Violet, Lime, Jungle | 184
Candy Corn Mix | Red, Tangerine, Yellow, White, Brown | 5:2016
Candy Corn Mix | Red, Tangerine, Yellow, White, Brown, Cocoa Rainbow | 6:2017
Holiday Mix | Dark Pink, Green, White, Sky, Navy | 5:2018
Holiday Mix | Light Pink, Red, Green, White, Sky, Navy | 6:2019
Valentine Mix | Red, Pink, White, Light Pink, Cocoa Rainbow | 5:2069
Valentine Mix | Red, Pink, White, Light Pink, Cocoa Rainbow, Null | 6:2070
RGB Mix | Red, Gold, Green, Cyan, Blue, Violet | 6:2071
Reversed | *, Teal Reversed | 6:1342
Reversed | *, Purple Reversed | 5:1343
Reversed | Red, Yellow, Green, Blue Reversed | 4:1344
Reversed | *, Green, Blue Reversed | 3:1345
Black Reversed | *, Black Reversed | 5:1347 6:1346
Rainbow Reversed | *, Rainbow Reversed | 3:1351 4:1350 5:1349 6:1348
White Reversed | *, White Reversed | 3:1359 4:1358 5:1357 6:1356
Prism Reversed | *, Prism Reversed | 3:1666 4:1665 5:1664 6:1663
Orange Reversed | *, Orange Reversed | 3:2368 4:2367 5:2366 6:2365
Dark Rainbow Reversed | *, Dark Rainbow Reversed | 5:1381 6:1380
Gray Reversed | *, Gray Reversed | 5:1385 6:1384
Dark Prism Reversed | *, Dark Prism Reversed | 5:1668 6:1667
Dark Orange Reversed | *, Dark Orange Reversed | 5:2370 6:2369
White Reversed & Rainbow | *, White Reversed, Rainbow | 4:2129 5:2128 6:2127
""",
    "1=Rainbow": """
Rainbow-Ones | * | 3:171 4:170 5:169 6:168
Rainbow-Ones & Black | *, Black | 5:1311 6:1310
Rainbow-Ones & Rainbow | *, Rainbow | 3:297 4:296 5:295 6:294
Rainbow-Ones & Pink | *, Pink | 3:175 4:174 5:173 6:172
Rainbow-Ones & White | *, White | 3:301 4:300 5:299 6:298
Rainbow-Ones & Brown | *, Brown | 3:305 4:304 5:303 6:302
Rainbow-Ones & Omni | *, Omni | 3:309 4:308 5:307 6:306
Rainbow-Ones & Null | *, Null | 3:313 4:312 5:311 6:310
Rainbow-Ones & Muddy Rainbow | *, Muddy Rainbow | 3:870 4:869 5:868 6:867
Rainbow-Ones & Light Pink | *, Light Pink | 3:874 4:873 5:872 6:871
Rainbow-Ones & Prism | *, Prism | 3:1548 4:1547 5:1546 6:1545
Rainbow-Ones & Orange | *, Orange | 3:2220 4:2219 5:2218 6:2217
Rainbow-Ones & Dark Rainbow | *, Dark Rainbow | 5:315 6:314
Rainbow-Ones & Dark Pink | *, Dark Pink | 5:317 6:316
Rainbow-Ones & Gray | *, Gray | 5:319 6:318
Rainbow-Ones & Dark Brown | *, Dark Brown | 5:321 6:320
Rainbow-Ones & Dark Omni | *, Dark Omni | 5:323 6:322
Rainbow-Ones & Dark Null | *, Dark Null | 5:325 6:324
Rainbow-Ones & Cocoa Rainbow | *, Cocoa Rainbow | 5:876 6:875
Rainbow-Ones & Gray Pink | *, Gray Pink | 5:878 6:877
Rainbow-Ones & Dark Prism | *, Dark Prism | 5:1550 6:1549
Rainbow-Ones & Dark Orange | *, Dark Orange | 5:2222 6:2221
""",
    "1=Pink": """
Pink-Ones | * | 3:329 4:328 5:327 6:326
Pink-Ones & Black | *, Black | 5:1313 6:1312
Pink-Ones & Rainbow | *, Rainbow | 3:333 4:332 5:331 6:330
Pink-Ones & Pink | *, Pink | 3:337 4:336 5:335 6:334
Pink-Ones & White | *, White | 3:341 4:340 5:339 6:338
Pink-Ones & Brown | *, Brown | 3:345 4:344 5:343 6:342
Pink-Ones & Omni | *, Omni | 3:349 4:348 5:347 6:346
Pink-Ones & Null | *, Null | 3:353 4:352 5:351 6:350
Pink-Ones & Muddy Rainbow | *, Muddy Rainbow | 3:882 4:881 5:880 6:879
Pink-Ones & Light Pink | *, Light Pink | 3:886 4:885 5:884 6:883
Pink-Ones & Prism | *, Prism | 3:1554 4:1553 5:1552 6:1551
Pink-Ones & Orange | *, Orange | 3:2226 4:2225 5:2224 6:2223
Pink-Ones & Dark Rainbow | *, Dark Rainbow | 5:355 6:354
Pink-Ones & Dark Pink | *, Dark Pink | 5:357 6:356
Pink-Ones & Gray | *, Gray | 5:359 6:358
Pink-Ones & Dark Brown | *, Dark Brown | 5:361 6:360
Pink-Ones & Dark Omni | *, Dark Omni | 5:363 6:362
Pink-Ones & Dark Null | *, Dark Null | 5:365 6:364
Pink-Ones & Cocoa Rainbow | *, Cocoa Rainbow | 5:888 6:887
Pink-Ones & Gray Pink | *, Gray Pink | 5:890 6:889
Pink-Ones & Dark Prism | *, Dark Prism | 5:1556 6:1555
Pink-Ones & Dark Orange | *, Dark Orange | 5:2228 6:2227
""",
    "1=White": """
White-Ones | * | 3:369 4:368 5:367 6:366
White-Ones & Black | *, Black | 5:1315 6:1314
White-Ones & Rainbow | *, Rainbow | 3:373 4:372 5:371 6:370
White-Ones & Pink | *, Pink | 3:377 4:376 5:375 6:374
White-Ones & White | *, White | 3:381 4:380 5:379 6:378
White-Ones & Brown | *, Brown | 3:385 4:384 5:383 6:382
White-Ones & Omni | *, Omni | 3:389 4:388 5:387 6:386
White-Ones & Null | *, Null | 3:393 4:392 5:391 6:390
White-Ones & Muddy Rainbow | *, Muddy Rainbow | 3:894 4:893 5:892 6:891
White-Ones & Light Pink | *, Light Pink | 3:898 4:897 5:896 6:895
White-Ones & Prism | *, Prism | 3:1560 4:1559 5:1558 6:1557
White-Ones & Orange | *, Orange | 3:2232 4:2231 5:2230 6:2229
White-Ones & Dark Rainbow | *, Dark Rainbow | 5:395 6:394
White-Ones & Dark Pink | *, Dark Pink | 5:397 6:396
White-Ones & Gray | *, Gray | 5:399 6:398
White-Ones & Dark Brown | *, Dark Brown | 5:401 6:400
White-Ones & Dark Omni | *, Dark Omni | 5:403 6:402
White-Ones & Dark Null | *, Dark Null | 5:405 6:404
White-Ones & Cocoa Rainbow | *, Cocoa Rainbow | 5:900 6:899
White-Ones & Gray Pink | *, Gray Pink | 5:902 6:901
White-Ones & Dark Prism | *, Dark Prism | 5:1562 6:1561
White-Ones & Dark Orange | *, Dark Orange | 5:2234 6:2233
""",
    "1=Brown": """
Brown-Ones | * | 3:409 4:408 5:407 6:406
Brown-Ones & Black | *, Black | 5:1317 6:1316
Brown-Ones & Rainbow | *, Rainbow | 3:413 4:412 5:411 6:410
Brown-Ones & Pink | *, Pink | 3:417 4:416 5:415 6:414
Brown-Ones & White | *, White | 3:421 4:420 5:419 6:418
Brown-Ones & Brown | *, Brown | 3:425 4:424 5:423 6:422
Brown-Ones & Omni | *, Omni | 3:429 4:428 5:427 6:426
Brown-Ones & Null | *, Null | 3:433 4:432 5:431 6:430
Brown-Ones & Muddy Rainbow | *, Muddy Rainbow | 3:906 4:905 5:904 6:903
Brown-Ones & Light Pink | *, Light Pink | 3:910 4:909 5:908 6:907
Brown-Ones & Prism | *, Prism | 3:1566 4:1565 5:1564 6:1563
Brown-Ones & Orange | *, Orange | 3:2238 4:2237 5:2236 6:2235
Brown-Ones & Dark Rainbow | *, Dark Rainbow | 5:435 6:434
Brown-Ones & Dark Pink | *, Dark Pink | 5:437 6:436
Brown-Ones & Gray | *, Gray | 5:439 6:438
Brown-Ones & Dark Brown | *, Dark Brown | 5:441 6:440
Brown-Ones & Dark Omni | *, Dark Omni | 5:443 6:442
Brown-Ones & Dark Null | *, Dark Null | 5:445 6:444
Brown-Ones & Cocoa Rainbow | *, Cocoa Rainbow | 5:912 6:911
Brown-Ones & Gray Pink | *, Gray Pink | 5:914 6:913
Brown-Ones & Dark Prism | *, Dark Prism | 5:1568 6:1567
Brown-Ones & Dark Orange | *, Dark Orange | 5:2240 6:2239
""",
    "1=Omni": """
Omni-Ones | * | 3:449 4:448 5:447 6:446
Omni-Ones & Black | *, Black | 5:1321 6:1320
Omni-Ones & Rainbow | *, Rainbow | 3:453 4:452 5:451 6:450
Omni-Ones & Pink | *, Pink | 3:457 4:456 5:455 6:454
Omni-Ones & White | *, White | 3:461 4:460 5:459 6:458
Omni-Ones & Brown | *, Brown | 3:465 4:464 5:463 6:462
Omni-Ones & Omni | *, Omni | 3:469 4:468 5:467 6:466
Omni-Ones & Null | *, Null | 3:473 4:472 5:471 6:470
Omni-Ones & Muddy Rainbow | *, Muddy Rainbow | 3:918 4:917 5:916 6:915
Omni-Ones & Light Pink | *, Light Pink | 3:922 4:921 5:920 6:919
Omni-Ones & Prism | *, Prism | 3:1572 4:1571 5:1570 6:1569
Omni-Ones & Orange | *, Orange | 3:2244 4:2243 5:2242 6:2241
Omni-Ones & Dark Rainbow | *, Dark Rainbow | 5:475 6:474
Omni-Ones & Dark Pink | *, Dark Pink | 5:477 6:476
Omni-Ones & Gray | *, Gray | 5:479 6:478
Omni-Ones & Dark Brown | *, Dark Brown | 5:481 6:480
Omni-Ones & Dark Omni | *, Dark Omni | 5:483 6:482
Omni-Ones & Dark Null | *, Dark Null | 5:485 6:484
Omni-Ones & Cocoa Rainbow | *, Cocoa Rainbow | 5:924 6:923
Omni-Ones & Gray Pink | *, Gray Pink | 5:926 6:925
Omni-Ones & Dark Prism | *, Dark Prism | 5:1574 6:1573
Omni-Ones & Dark Orange | *, Dark Orange | 5:2246 6:2245
""",
    "1=Null": """
Null-Ones | * | 3:489 4:488 5:487 6:486
Null-Ones & Black | *, Black | 5:1327 6:1326
Null-Ones & Rainbow | *, Rainbow | 3:493 4:492 5:491 6:490
Null-Ones & Pink | *, Pink | 3:497 4:496 5:495 6:494
Null-Ones & White | *, White | 3:501 4:500 5:499 6:498
Null-Ones & Brown | *, Brown | 3:505 4:504 5:503 6:502
Null-Ones & Omni | *, Omni | 3:509 4:508 5:507 6:506
Null-Ones & Null | *, Null | 3:513 4:512 5:511 6:510
Null-Ones & Muddy Rainbow | *, Muddy Rainbow | 3:930 4:929 5:928 6:927
Null-Ones & Light Pink | *, Light Pink | 3:934 4:933 5:932 6:931
Null-Ones & Prism | *, Prism | 3:1578 4:1577 5:1576 6:1575
Null-Ones & Orange | *, Orange | 3:2250 4:2249 5:2248 6:2247
Null-Ones & Dark Rainbow | *, Dark Rainbow | 5:515 6:514
Null-Ones & Dark Pink | *, Dark Pink | 5:517 6:516
Null-Ones & Gray | *, Gray | 5:519 6:518
Null-Ones & Dark Brown | *, Dark Brown | 5:521 6:520
Null-Ones & Dark Omni | *, Dark Omni | 5:523 6:522
Null-Ones & Dark Null | *, Dark Null | 5:525 6:524
Null-Ones & Cocoa Rainbow | *, Cocoa Rainbow | 5:936 6:935
Null-Ones & Gray Pink | *, Gray Pink | 5:938 6:937
Null-Ones & Dark Prism | *, Dark Prism | 5:1580 6:1579
Null-Ones & Dark Orange | *, Dark Orange | 5:2252 6:2251
""",
    "1=Muddy Rainbow": """
Muddy-Rainbow-Ones | * | 3:1014 4:1013 5:1012 6:1011
Muddy-Rainbow-Ones & Black | *, Black | 5:1331 6:1330
Muddy-Rainbow-Ones & Rainbow | *, Rainbow | 3:1018 4:1017 5:1016 6:1015
Muddy-Rainbow-Ones & Pink | *, Pink | 3:1022 4:1021 5:1020 6:1019
Muddy-Rainbow-Ones & White | *, White | 3:1026 4:1025 5:1024 6:1023
Muddy-Rainbow-Ones & Brown | *, Brown | 3:1030 4:1029 5:1028 6:1027
Muddy-Rainbow-Ones & Omni | *, Omni | 3:1034 4:1033 5:1032 6:1031
Muddy-Rainbow-Ones & Null | *, Null | 3:1038 4:1037 5:1036 6:1035
Muddy-Rainbow-Ones & Muddy Rainbow | *, Muddy Rainbow | 3:1042 4:1041 5:1040 6:1039
Muddy-Rainbow-Ones & Light Pink | *, Light Pink | 3:1046 4:1045 5:1044 6:1043
Muddy-Rainbow-Ones & Prism | *, Prism | 3:1584 4:1583 5:1582 6:1581
Muddy-Rainbow-Ones & Orange | *, Orange | 3:2256 4:2255 5:2254 6:2253
Muddy-Rainbow-Ones & Dark Rainbow | *, Dark Rainbow | 5:1048 6:1047
Muddy-Rainbow-Ones & Dark Pink | *, Dark Pink | 5:1050 6:1049
Muddy-Rainbow-Ones & Gray | *, Gray | 5:1052 6:1051
Muddy-Rainbow-Ones & Dark Brown | *, Dark Brown | 5:1054 6:1053
Muddy-Rainbow-Ones & Dark Omni | *, Dark Omni | 5:1056 6:1055
Muddy-Rainbow-Ones & Dark Null | *, Dark Null | 5:1058 6:1057
Muddy-Rainbow-Ones & Cocoa Rainbow | *, Cocoa Rainbow | 5:1060 6:1059
Muddy-Rainbow-Ones & Gray Pink | *, Gray Pink | 5:1062 6:1061
Muddy-Rainbow-Ones & Dark Prism | *, Dark Prism | 5:1586 6:1585
Muddy-Rainbow-Ones & Dark Orange | *, Dark Orange | 5:2258 6:2257
""",
    "1=Light Pink": """
Light-Pink-Ones | * | 3:1066 4:1065 5:1064 6:1063
Light-Pink-Ones & Black | *, Black | 5:1335 6:1334
Light-Pink-Ones & Rainbow | *, Rainbow | 3:1070 4:1069 5:1068 6:1067
Light-Pink-Ones & Pink | *, Pink | 3:1074 4:1073 5:1072 6:1071
Light-Pink-Ones & White | *, White | 3:1078 4:1077 5:1076 6:1075
Light-Pink-Ones & Brown | *, Brown | 3:1082 4:1081 5:1080 6:1079
Light-Pink-Ones & Omni | *, Omni | 3:1086 4:1085 5:1084 6:1083
Light-Pink-Ones & Null | *, Null | 3:1090 4:1089 5:1088 6:1087
Light-Pink-Ones & Muddy Rainbow | *, Muddy Rainbow | 3:1094 4:1093 5:1092 6:1091
Light-Pink-Ones & Light Pink | *, Light Pink | 3:1098 4:1097 5:1096 6:1095
Light-Pink-Ones & Prism | *, Prism | 3:1590 4:1589 5:1588 6:1587
Light-Pink-Ones & Orange | *, Orange | 3:2262 4:2261 5:2260 6:2259
Light-Pink-Ones & Dark Rainbow | *, Dark Rainbow | 5:1100 6:1099
Light-Pink-Ones & Dark Pink | *, Dark Pink | 5:1102 6:1101
Light-Pink-Ones & Gray | *, Gray | 5:1104 6:1103
Light-Pink-Ones & Dark Brown | *, Dark Brown | 5:1106 6:1105
Light-Pink-Ones & Dark Omni | *, Dark Omni | 5:1108 6:1107
Light-Pink-Ones & Dark Null | *, Dark Null | 5:1110 6:1109
Light-Pink-Ones & Cocoa Rainbow | *, Cocoa Rainbow | 5:1112 6:1111
Light-Pink-Ones & Gray Pink | *, Gray Pink | 5:1114 6:1113
Light-Pink-Ones & Dark Prism | *, Dark Prism | 5:1592 6:1591
Light-Pink-Ones & Dark Orange | *, Dark Orange | 5:2264 6:2263
""",
    "1=Deceptive": """
Deceptive-Ones | * | 3:1674 4:1673 5:1672 6:1671
Deceptive-Ones & Black | *, Black | 5:1676 6:1675
Deceptive-Ones & Rainbow | *, Rainbow | 3:1680 4:1679 5:1678 6:1677
Deceptive-Ones & Pink | *, Pink | 3:1684 4:1683 5:1682 6:1681
Deceptive-Ones & White | *, White | 3:1688 4:1687 5:1686 6:1685
Deceptive-Ones & Brown | *, Brown | 3:1692 4:1691 5:1690 6:1689
Deceptive-Ones & Omni | *, Omni | 3:1696 4:1695 5:1694 6:1693
Deceptive-Ones & Null | *, Null | 3:1700 4:1699 5:1698 6:1697
Deceptive-Ones & Muddy Rainbow | *, Muddy Rainbow | 3:1704 4:1703 5:1702 6:1701
Deceptive-Ones & Light Pink | *, Light Pink | 3:1708 4:1707 5:1706 6:1705
Deceptive-Ones & Prism | *, Prism | 3:1712 4:1711 5:1710 6:1709
Deceptive-Ones & Orange | *, Orange | 3:2268 4:2267 5:2266 6:2265
Deceptive-Ones & Dark Rainbow | *, Dark Rainbow | 5:1714 6:1713
Deceptive-Ones & Dark Pink | *, Dark Pink | 5:1716 6:1715
Deceptive-Ones & Gray | *, Gray | 5:1718 6:1717
Deceptive-Ones & Dark Brown | *, Dark Brown | 5:1720 6:1719
Deceptive-Ones & Dark Omni | *, Dark Omni | 5:1722 6:1721
Deceptive-Ones & Dark Null | *, Dark Null | 5:1724 6:1723
Deceptive-Ones & Cocoa Rainbow | *, Cocoa Rainbow | 5:1726 6:1725
Deceptive-Ones & Gray Pink | *, Gray Pink | 5:1728 6:1727
Deceptive-Ones & Dark Prism | *, Dark Prism | 5:1730 6:1729
Deceptive-Ones & Dark Orange | *, Dark Orange | 5:2270 6:2269
""",
    "5=Rainbow": """
Rainbow-Fives | * | 3:529 4:528 5:527 6:526
Rainbow-Fives & Black | *, Black | 5:1319 6:1318
Rainbow-Fives & Rainbow | *, Rainbow | 3:533 4:532 5:531 6:530
Rainbow-Fives & Pink | *, Pink | 3:537 4:536 5:535 6:534
Rainbow-Fives & White | *, White | 3:541 4:540 5:539 6:538
Rainbow-Fives & Brown | *, Brown | 3:545 4:544 5:543 6:542
Rainbow-Fives & Omni | *, Omni | 3:549 4:548 5:547 6:546
Rainbow-Fives & Null | *, Null | 3:553 4:552 5:551 6:550
Rainbow-Fives & Muddy Rainbow | *, Muddy Rainbow | 3:942 4:941 5:940 6:939
Rainbow-Fives & Light Pink | *, Light Pink | 3:946 4:945 5:944 6:943
Rainbow-Fives & Prism | *, Prism | 3:1596 4:1595 5:1594 6:1593
Rainbow-Fives & Orange | *, Orange | 3:2274 4:2273 5:2272 6:2271
Rainbow-Fives & Dark Rainbow | *, Dark Rainbow | 5:555 6:554
Rainbow-Fives & Dark Pink | *, Dark Pink | 5:557 6:556
Rainbow-Fives & Gray | *, Gray | 5:559 6:558
Rainbow-Fives & Dark Brown | *, Dark Brown | 5:561 6:560
Rainbow-Fives & Dark Omni | *, Dark Omni | 5:563 6:562
Rainbow-Fives & Dark Null | *, Dark Null | 5:565 6:564
Rainbow-Fives & Cocoa Rainbow | *, Cocoa Rainbow | 5:948 6:947
Rainbow-Fives & Gray Pink | *, Gray Pink | 5:950 6:949
Rainbow-Fives & Dark Prism | *, Dark Prism | 5:1598 6:1597
Rainbow-Fives & Dark Orange | *, Dark Orange | 5:2276 6:2275
""",
    "5=Pink": """
Pink-Fives | * | 3:50 4:49 5:46 6:45
Pink-Fives & Black | *, Black | 5:1323 6:1322
Pink-Fives & Rainbow | *, Rainbow | 3:48 4:47 5:14 6:39
Pink-Fives & Pink | *, Pink | 3:569 4:568 5:567 6:566
Pink-Fives & White | *, White | 3:573 4:572 5:571 6:570
Pink-Fives & Brown | *, Brown | 3:577 4:576 5:575 6:574
Pink-Fives & Omni | *, Omni | 3:581 4:580 5:579 6:578
Pink-Fives & Null | *, Null | 3:585 4:584 5:583 6:582
Pink-Fives & Muddy Rainbow | *, Muddy Rainbow | 3:954 4:953 5:952 6:951
Pink-Fives & Light Pink | *, Light Pink | 3:958 4:957 5:956 6:955
Pink-Fives & Prism | *, Prism | 3:1602 4:1601 5:1600 6:1599
Pink-Fives & Orange | *, Orange | 3:2280 4:2279 5:2278 6:2277
Pink-Fives & Dark Rainbow | *, Dark Rainbow | 5:587 6:586
Pink-Fives & Dark Pink | *, Dark Pink | 5:589 6:588
Pink-Fives & Gray | *, Gray | 5:591 6:590
Pink-Fives & Dark Brown | *, Dark Brown | 5:593 6:592
Pink-Fives & Dark Omni | *, Dark Omni | 5:595 6:594
Pink-Fives & Dark Null | *, Dark Null | 5:597 6:596
Pink-Fives & Cocoa Rainbow | *, Cocoa Rainbow | 5:960 6:959
Pink-Fives & Gray Pink | *, Gray Pink | 5:962 6:961
Pink-Fives & Dark Prism | *, Dark Prism | 5:1604 6:1603
Pink-Fives & Dark Orange | *, Dark Orange | 5:2282 6:2281
""",
    "5=White": """
White-Fives | * | 3:601 4:600 5:599 6:598
White-Fives & Black | *, Black | 5:1325 6:1324
White-Fives & Rainbow | *, Rainbow | 3:605 4:604 5:603 6:602
White-Fives & Pink | *, Pink | 3:609 4:608 5:607 6:606
White-Fives & White | *, White | 3:613 4:612 5:611 6:610
White-Fives & Brown | *, Brown | 3:617 4:616 5:615 6:614
White-Fives & Omni | *, Omni | 3:621 4:620 5:619 6:618
White-Fives & Null | *, Null | 3:625 4:624 5:623 6:622
White-Fives & Muddy Rainbow | *, Muddy Rainbow | 3:966 4:965 5:964 6:963
White-Fives & Light Pink | *, Light Pink | 3:970 4:969 5:968 6:967
White-Fives & Prism | *, Prism | 3:1608 4:1607 5:1606 6:1605
White-Fives & Orange | *, Orange | 3:2286 4:2285 5:2284 6:2283
White-Fives & Dark Rainbow | *, Dark Rainbow | 5:627 6:626
White-Fives & Dark Pink | *, Dark Pink | 5:629 6:628
White-Fives & Gray | *, Gray | 5:631 6:630
White-Fives & Dark Brown | *, Dark Brown | 5:633 6:632
White-Fives & Dark Omni | *, Dark Omni | 5:635 6:634
White-Fives & Dark Null | *, Dark Null | 5:637 6:636
White-Fives & Cocoa Rainbow | *, Cocoa Rainbow | 5:972 6:971
White-Fives & Gray Pink | *, Gray Pink | 5:974 6:973
White-Fives & Dark Prism | *, Dark Prism | 5:1610 6:1609
White-Fives & Dark Orange | *, Dark Orange | 5:2288 6:2287
""",
    "5=Brown": """
Brown-Fives | * | 3:641 4:640 5:639 6:638
Brown-Fives & Black | *, Black | 5:1329 6:1328
Brown-Fives & Rainbow | *, Rainbow | 3:645 4:644 5:643 6:642
Brown-Fives & Pink | *, Pink | 3:649 4:648 5:647 6:646
Brown-Fives & White | *, White | 3:653 4:652 5:651 6:650
Brown-Fives & Brown | *, Brown | 3:657 4:656 5:655 6:654
Brown-Fives & Omni | *, Omni | 3:661 4:660 5:659 6:658
Brown-Fives & Null | *, Null | 3:665 4:664 5:663 6:662
Brown-Fives & Muddy Rainbow | *, Muddy Rainbow | 3:978 4:977 5:976 6:975
Brown-Fives & Light Pink | *, Light Pink | 3:982 4:981 5:980 6:979
Brown-Fives & Prism | *, Prism | 3:1614 4:1613 5:1612 6:1611
Brown-Fives & Orange | *, Orange | 3:2292 4:2291 5:2290 6:2289
Brown-Fives & Dark Rainbow | *, Dark Rainbow | 5:667 6:666
Brown-Fives & Dark Pink | *, Dark Pink | 5:669 6:668
Brown-Fives & Gray | *, Gray | 5:671 6:670
Brown-Fives & Dark Brown | *, Dark Brown | 5:673 6:672
Brown-Fives & Dark Omni | *, Dark Omni | 5:675 6:674
Brown-Fives & Dark Null | *, Dark Null | 5:677 6:676
Brown-Fives & Cocoa Rainbow | *, Cocoa Rainbow | 5:984 6:983
Brown-Fives & Gray Pink | *, Gray Pink | 5:986 6:985
Brown-Fives & Dark Prism | *, Dark Prism | 5:1616 6:1615
Brown-Fives & Dark Orange | *, Dark Orange | 5:2294 6:2293
""",
    "5=Omni": """
Omni-Fives | * | 3:681 4:680 5:679 6:678
Omni-Fives & Black | *, Black | 5:1333 6:1332
Omni-Fives & Rainbow | *, Rainbow | 3:685 4:684 5:683 6:682
Omni-Fives & Pink | *, Pink | 3:689 4:688 5:687 6:686
Omni-Fives & White | *, White | 3:693 4:692 5:691 6:690
Omni-Fives & Brown | *, Brown | 3:697 4:696 5:695 6:694
Omni-Fives & Omni | *, Omni | 3:701 4:700 5:699 6:698
Omni-Fives & Null | *, Null | 3:705 4:704 5:703 6:702
Omni-Fives & Muddy Rainbow | *, Muddy Rainbow | 3:990 4:989 5:988 6:987
Omni-Fives & Light Pink | *, Light Pink | 3:994 4:993 5:992 6:991
Omni-Fives & Prism | *, Prism | 3:1620 4:1619 5:1618 6:1617
Omni-Fives & Orange | *, Orange | 3:2298 4:2297 5:2296 6:2295
Omni-Fives & Dark Rainbow | *, Dark Rainbow | 5:707 6:706
Omni-Fives & Dark Pink | *, Dark Pink | 5:709 6:708
Omni-Fives & Gray | *, Gray | 5:711 6:710
Omni-Fives & Dark Brown | *, Dark Brown | 5:713 6:712
Omni-Fives & Dark Omni | *, Dark Omni | 5:715 6:714
Omni-Fives & Dark Null | *, Dark Null | 5:717 6:716
Omni-Fives & Cocoa Rainbow | *, Cocoa Rainbow | 5:996 6:995
Omni-Fives & Gray Pink | *, Gray Pink | 5:998 6:997
Omni-Fives & Dark Prism | *, Dark Prism | 5:1622 6:1621
Omni-Fives & Dark Orange | *, Dark Orange | 5:2300 6:2299
""",
    "5=Null": """
Null-Fives | * | 3:721 4:720 5:719 6:718
Null-Fives & Black | *, Black | 5:1337 6:1336
Null-Fives & Rainbow | *, Rainbow | 3:725 4:724 5:723 6:722
Null-Fives & Pink | *, Pink | 3:729 4:728 5:727 6:726
Null-Fives & White | *, White | 3:733 4:732 5:731 6:730
Null-Fives & Brown | *, Brown | 3:737 4:736 5:735 6:734
Null-Fives & Omni | *, Omni | 3:741 4:740 5:739 6:738
Null-Fives & Null | *, Null | 3:745 4:744 5:743 6:742
Null-Fives & Muddy Rainbow | *, Muddy Rainbow | 3:1002 4:1001 5:1000 6:999
Null-Fives & Light Pink | *, Light Pink | 3:1006 4:1005 5:1004 6:1003
Null-Fives & Prism | *, Prism | 3:1626 4:1625 5:1624 6:1623
Null-Fives & Orange | *, Orange | 3:2304 4:2303 5:2302 6:2301
Null-Fives & Dark Rainbow | *, Dark Rainbow | 5:747 6:746
Null-Fives & Dark Pink | *, Dark Pink | 5:749 6:748
Null-Fives & Gray | *, Gray | 5:751 6:750
Null-Fives & Dark Brown | *, Dark Brown | 5:753 6:752
Null-Fives & Dark Omni | *, Dark Omni | 5:755 6:754
Null-Fives & Dark Null | *, Dark Null | 5:757 6:756
Null-Fives & Cocoa Rainbow | *, Cocoa Rainbow | 5:1008 6:1007
Null-Fives & Gray Pink | *, Gray Pink | 5:1010 6:1009
Null-Fives & Dark Prism | *, Dark Prism | 5:1628 6:1627
Null-Fives & Dark Orange | *, Dark Orange | 5:2306 6:2305
""",
    "5=Muddy Rainbow": """
Muddy-Rainbow-Fives | * | 3:1118 4:1117 5:1116 6:1115
Muddy-Rainbow-Fives & Black | *, Black | 5:1339 6:1338
Muddy-Rainbow-Fives & Rainbow | *, Rainbow | 3:1122 4:1121 5:1120 6:1119
Muddy-Rainbow-Fives & Pink | *, Pink | 3:1126 4:1125 5:1124 6:1123
Muddy-Rainbow-Fives & White | *, White | 3:1130 4:1129 5:1128 6:1127
Muddy-Rainbow-Fives & Brown | *, Brown | 3:1134 4:1133 5:1132 6:1131
Muddy-Rainbow-Fives & Omni | *, Omni | 3:1138 4:1137 5:1136 6:1135
Muddy-Rainbow-Fives & Null | *, Null | 3:1142 4:1141 5:1140 6:1139
Muddy-Rainbow-Fives & Muddy Rainbow | *, Muddy Rainbow | 3:1146 4:1145 5:1144 6:1143
Muddy-Rainbow-Fives & Light Pink | *, Light Pink | 3:1150 4:1149 5:1148 6:1147
Muddy-Rainbow-Fives & Prism | *, Prism | 3:1632 4:1631 5:1630 6:1629
Muddy-Rainbow-Fives & Orange | *, Orange | 3:2310 4:2309 5:2308 6:2307
Muddy-Rainbow-Fives & Dark Rainbow | *, Dark Rainbow | 5:1152 6:1151
Muddy-Rainbow-Fives & Dark Pink | *, Dark Pink | 5:1154 6:1153
Muddy-Rainbow-Fives & Gray | *, Gray | 5:1156 6:1155
Muddy-Rainbow-Fives & Dark Brown | *, Dark Brown | 5:1158 6:1157
Muddy-Rainbow-Fives & Dark Omni | *, Dark Omni | 5:1160 6:1159
Muddy-Rainbow-Fives & Dark Null | *, Dark Null | 5:1162 6:1161
Muddy-Rainbow-Fives & Cocoa Rainbow | *, Cocoa Rainbow | 5:1164 6:1163
Muddy-Rainbow-Fives & Gray Pink | *, Gray Pink | 5:1166 6:1165
Muddy-Rainbow-Fives & Dark Prism | *, Dark Prism | 5:1634 6:1633
Muddy-Rainbow-Fives & Dark Orange | *, Dark Orange | 5:2312 6:2311
""",
    "5=Light Pink": """
Light-Pink-Fives | * | 3:1170 4:1169 5:1168 6:1167
Light-Pink-Fives & Black | *, Black | 5:1341 6:1340
Light-Pink-Fives & Rainbow | *, Rainbow | 3:1174 4:1173 5:1172 6:1171
Light-Pink-Fives & Pink | *, Pink | 3:1178 4:1177 5:1176 6:1175
Light-Pink-Fives & White | *, White | 3:1182 4:1181 5:1180 6:1179
Light-Pink-Fives & Brown | *, Brown | 3:1186 4:1185 5:1184 6:1183
Light-Pink-Fives & Omni | *, Omni | 3:1190 4:1189 5:1188 6:1187
Light-Pink-Fives & Null | *, Null | 3:1194 4:1193 5:1192 6:1191
Light-Pink-Fives & Muddy Rainbow | *, Muddy Rainbow | 3:1198 4:1197 5:1196 6:1195
Light-Pink-Fives & Light Pink | *, Light Pink | 3:1202 4:1201 5:1200 6:1199
Light-Pink-Fives & Prism | *, Prism | 3:1638 4:1637 5:1636 6:1635
Light-Pink-Fives & Orange | *, Orange | 3:2316 4:2315 5:2314 6:2313
Light-Pink-Fives & Dark Rainbow | *, Dark Rainbow | 5:1204 6:1203
Light-Pink-Fives & Dark Pink | *, Dark Pink | 5:1206 6:1205
Light-Pink-Fives & Gray | *, Gray | 5:1208 6:1207
Light-Pink-Fives & Dark Brown | *, Dark Brown | 5:1210 6:1209
Light-Pink-Fives & Dark Omni | *, Dark Omni | 5:1212 6:1211
Light-Pink-Fives & Dark Null | *, Dark Null | 5:1214 6:1213
Light-Pink-Fives & Cocoa Rainbow | *, Cocoa Rainbow | 5:1216 6:1215
Light-Pink-Fives & Gray Pink | *, Gray Pink | 5:1218 6:1217
Light-Pink-Fives & Dark Prism | *, Dark Prism | 5:1640 6:1639
Light-Pink-Fives & Dark Orange | *, Dark Orange | 5:2318 6:2317
""",
    "5=Deceptive": """
Deceptive-Fives | * | 3:1734 4:1733 5:1732 6:1731
Deceptive-Fives & Black | *, Black | 5:1736 6:1735
Deceptive-Fives & Rainbow | *, Rainbow | 3:1740 4:1739 5:1738 6:1737
Deceptive-Fives & Pink | *, Pink | 3:1744 4:1743 5:1742 6:1741
Deceptive-Fives & White | *, White | 3:1748 4:1747 5:1746 6:1745
Deceptive-Fives & Brown | *, Brown | 3:1752 4:1751 5:1750 6:1749
Deceptive-Fives & Omni | *, Omni | 3:1756 4:1755 5:1754 6:1753
Deceptive-Fives & Null | *, Null | 3:1760 4:1759 5:1758 6:1757
Deceptive-Fives & Muddy Rainbow | *, Muddy Rainbow | 3:1764 4:1763 5:1762 6:1761
Deceptive-Fives & Light Pink | *, Light Pink | 3:1768 4:1767 5:1766 6:1765
Deceptive-Fives & Prism | *, Prism | 3:1772 4:1771 5:1770 6:1769
Deceptive-Fives & Orange | *, Orange | 3:2322 4:2321 5:2320 6:2319
Deceptive-Fives & Dark Rainbow | *, Dark Rainbow | 5:1774 6:1773
Deceptive-Fives & Dark Pink | *, Dark Pink | 5:1776 6:1775
Deceptive-Fives & Gray | *, Gray | 5:1778 6:1777
Deceptive-Fives & Dark Brown | *, Dark Brown | 5:1780 6:1779
Deceptive-Fives & Dark Omni | *, Dark Omni | 5:1782 6:1781
Deceptive-Fives & Dark Null | *, Dark Null | 5:1784 6:1783
Deceptive-Fives & Cocoa Rainbow | *, Cocoa Rainbow | 5:1786 6:1785
Deceptive-Fives & Gray Pink | *, Gray Pink | 5:1788 6:1787
Deceptive-Fives & Dark Prism | *, Dark Prism | 5:1790 6:1789
Deceptive-Fives & Dark Orange | *, Dark Orange | 5:2324 6:2323
""",
    "critical_fours": """
Critical Fours | * | 5:1822 6:1821
Critical Fours & Black | *, Black | 6:1645
Critical Fours & Rainbow | *, Rainbow | 5:1824 6:1823
Critical Fours & Pink | *, Pink | 5:1826 6:1825
Critical Fours & White | *, White | 5:1828 6:1827
Critical Fours & Brown | *, Brown | 5:1830 6:1829
Critical Fours & Omni | *, Omni | 5:1832 6:1831
Critical Fours & Null | *, Null | 5:1834 6:1833
Critical Fours & Muddy Rainbow | *, Muddy Rainbow | 5:1836 6:1835
Critical Fours & Light Pink | *, Light Pink | 5:1838 6:1837
Critical Fours & Prism | *, Prism | 5:1840 6:1839
Critical Fours & Orange | *, Orange | 5:2343 6:2342
Critical Fours & Dark Rainbow | *, Dark Rainbow | 6:1807
Critical Fours & Dark Pink | *, Dark Pink | 6:1811
Critical Fours & Gray | *, Gray | 6:1815
Critical Fours & Dark Brown | *, Dark Brown | 6:1819
Critical Fours & Dark Omni | *, Dark Omni | 6:2102
Critical Fours & Dark Null | *, Dark Null | 6:2103
Critical Fours & Cocoa Rainbow | *, Cocoa Rainbow | 6:2104
Critical Fours & Gray Pink | *, Gray Pink | 6:2105
Critical Fours & Dark Prism | *, Dark Prism | 6:2106
Critical Fours & Dark Orange | *, Dark Orange | 6:2344
""",
    "scarce_ones": """
Scarce Ones | * | 5:2394 6:2393
Scarce Ones & Black | *, Black | 6:2395
Scarce Ones & Rainbow | *, Rainbow | 5:2397 6:2396
Scarce Ones & Pink | *, Pink | 5:2399 6:2398
Scarce Ones & White | *, White | 5:2401 6:2400
Scarce Ones & Brown | *, Brown | 5:2403 6:2402
Scarce Ones & Omni | *, Omni | 5:2405 6:2404
Scarce Ones & Null | *, Null | 5:2407 6:2406
Scarce Ones & Muddy Rainbow | *, Muddy Rainbow | 5:2409 6:2408
Scarce Ones & Light Pink | *, Light Pink | 5:2411 6:2410
Scarce Ones & Prism | *, Prism | 5:2413 6:2412
Scarce Ones & Orange | *, Orange | 5:2415 6:2414
Scarce Ones & Dark Rainbow | *, Dark Rainbow | 6:2416
Scarce Ones & Dark Pink | *, Dark Pink | 6:2417
Scarce Ones & Gray | *, Gray | 6:2418
Scarce Ones & Dark Brown | *, Dark Brown | 6:2419
Scarce Ones & Dark Omni | *, Dark Omni | 6:2420
Scarce Ones & Dark Null | *, Dark Null | 6:2421
Scarce Ones & Cocoa Rainbow | *, Cocoa Rainbow | 6:2422
Scarce Ones & Gray Pink | *, Gray Pink | 6:2423
Scarce Ones & Dark Prism | *, Dark Prism | 6:2424
Scarce Ones & Dark Orange | *, Dark Orange | 6:2425
""",
    "scarce_ones, critical_fours": """
Scarce Ones & Critical Fours | * | 6:2427
""",
    "half_tokens": """
Clue Starved | * | 5:52 6:51
Clue Starved & Rainbow | *, Rainbow | 5:1278 6:53
Clue Starved & Pink | *, Pink | 5:1280 6:1279
Clue Starved & White | *, White | 5:1282 6:1281
Clue Starved & Brown | *, Brown | 5:1284 6:1283
Clue Starved & Omni | *, Omni | 5:1286 6:1285
Clue Starved & Null | *, Null | 5:1288 6:1287
Clue Starved & Muddy Rainbow | *, Muddy Rainbow | 5:1290 6:1289
Clue Starved & Light Pink | *, Light Pink | 5:1219 6:1291
Clue Starved & Prism | *, Prism | 5:1659 6:1658
Clue Starved & Orange | *, Orange | 5:2346 6:2345
""",
    "colour_blind": """
Color Blind | * | 3:35 4:34 5:33 6:10
""",
    "rank_blind": """
Number Blind | * | 3:105 4:104 5:103 6:102
""",
    "colour_blind, rank_blind": """
Totally Blind | * | 3:154 4:153 5:152 6:151
""",
    "no_colour_hints": """
Color Mute | * | 3:113 4:112 5:111 6:110
""",
    "no_rank_hints": """
Number Mute | * | 3:117 4:116 5:115 6:114
""",
    "alternating": """
Alternating Clues | * | 3:286 4:285 5:284 6:283
Alternating Clues & Black | *, Black | 5:1245 6:1244
Alternating Clues & Rainbow | *, Rainbow | 3:1249 4:1248 5:1247 6:1246
Alternating Clues & Pink | *, Pink | 3:1253 4:1252 5:1251 6:1250
Alternating Clues & White | *, White | 3:1257 4:1256 5:1255 6:1254
Alternating Clues & Brown | *, Brown | 3:1261 4:1260 5:1259 6:1258
Alternating Clues & Omni | *, Omni | 3:1265 4:1264 5:1263 6:1262
Alternating Clues & Null | *, Null | 3:1269 4:1268 5:1267 6:1266
Alternating Clues & Muddy Rainbow | *, Muddy Rainbow | 3:1273 4:1272 5:1271 6:1270
Alternating Clues & Light Pink | *, Light Pink | 3:1277 4:1276 5:1275 6:1274
Alternating Clues & Prism | *, Prism | 3:1655 4:1654 5:1653 6:1652
Alternating Clues & Orange | *, Orange | 3:2350 4:2349 5:2348 6:2347
Alternating Clues & Dark Rainbow | *, Dark Rainbow | 5:1449 6:1448
Alternating Clues & Dark Pink | *, Dark Pink | 5:1451 6:1450
Alternating Clues & Gray | *, Gray | 5:1453 6:1452
Alternating Clues & Dark Brown | *, Dark Brown | 5:1455 6:1454
Alternating Clues & Dark Omni | *, Dark Omni | 5:1457 6:1456
Alternating Clues & Dark Null | *, Dark Null | 5:1459 6:1458
Alternating Clues & Cocoa Rainbow | *, Cocoa Rainbow | 5:1461 6:1460
Alternating Clues & Gray Pink | *, Gray Pink | 5:1463 6:1462
Alternating Clues & Dark Prism | *, Dark Prism | 5:1657 6:1656
Alternating Clues & Dark Orange | *, Dark Orange | 5:2352 6:2351
""",
    "hidden_hints": """
Cow & Pig | * | 3:101 4:100 5:99 6:98
Duck | * | 3:57 4:56 5:55 6:54
""",
    "parity": """
Odds and Evens | * | 3:1816 4:1812 5:1808 6:1646
Odds and Evens & Black | *, Black | 5:1841 6:1820
Odds and Evens & Rainbow | *, Rainbow | 3:1845 4:1844 5:1843 6:1842
Odds and Evens & Pink | *, Pink | 3:1849 4:1848 5:1847 6:1846
Odds and Evens & White | *, White | 3:1853 4:1852 5:1851 6:1850
Odds and Evens & Brown | *, Brown | 3:1857 4:1856 5:1855 6:1854
Odds and Evens & Omni | *, Omni | 3:1861 4:1860 5:1859 6:1858
Odds and Evens & Null | *, Null | 3:1865 4:1864 5:1863 6:1862
Odds and Evens & Muddy Rainbow | *, Muddy Rainbow | 3:1869 4:1868 5:1867 6:1866
Odds and Evens & Light Pink | *, Light Pink | 3:1873 4:1872 5:1871 6:1870
Odds and Evens & Prism | *, Prism | 3:1877 4:1876 5:1875 6:1874
Odds and Evens & Orange | *, Orange | 3:2356 4:2355 5:2354 6:2353
Odds and Evens & Dark Rainbow | *, Dark Rainbow | 5:1879 6:1878
Odds and Evens & Dark Pink | *, Dark Pink | 5:1881 6:1880
Odds and Evens & Gray | *, Gray | 5:1883 6:1882
Odds and Evens & Dark Brown | *, Dark Brown | 5:1885 6:1884
Odds and Evens & Dark Omni | *, Dark Omni | 5:1887 6:1886
Odds and Evens & Dark Null | *, Dark Null | 5:1889 6:1888
Odds and Evens & Cocoa Rainbow | *, Cocoa Rainbow | 5:1891 6:1890
Odds and Evens & Gray Pink | *, Gray Pink | 5:1893 6:1892
Odds and Evens & Dark Prism | *, Dark Prism | 5:1895 6:1894
Odds and Evens & Dark Orange | *, Dark Orange | 5:2358 6:2357
""",
    "synesthesia, no_rank_hints": """
Synesthesia | * | 3:1387 4:1386 5:1383 6:1353
Synesthesia & Black | *, Black | 5:1644 6:1642
Synesthesia & Rainbow | *, Rainbow | 3:1792 4:1791 5:1648 6:1647
Synesthesia & White | *, White | 3:1796 4:1795 5:1794 6:1793
Synesthesia & Brown | *, Brown | 3:1800 4:1799 5:1798 6:1797
Synesthesia & Null | *, Null | 3:1804 4:1803 5:1802 6:1801
Synesthesia & Orange | *, Orange | 3:2362 4:2361 5:2360 6:2359
Synesthesia & Dark Rainbow | *, Dark Rainbow | 5:1806 6:1805
Synesthesia & Gray | *, Gray | 5:1810 6:1809
Synesthesia & Dark Brown | *, Dark Brown | 5:1814 6:1813
Synesthesia & Dark Null | *, Dark Null | 5:1818 6:1817
Synesthesia & Dark Orange | *, Dark Orange | 5:2364 6:2363
""",
    "up_or_down": """
Up or Down | * | 5:24 6:40
Up or Down & Black | *, Black | 6:2107
Up or Down & Rainbow | *, Rainbow | 5:43 6:25
Up or Down & Pink | *, Pink | 5:156 6:155
Up or Down & White | *, White | 5:42 6:41
Up or Down & Brown | *, Brown | 5:158 6:157
Up or Down & Omni | *, Omni | 5:278 6:277
Up or Down & Null | *, Null | 5:44 6:61
Up or Down & Muddy Rainbow | *, Muddy Rainbow | 5:864 6:863
Up or Down & Light Pink | *, Light Pink | 5:866 6:865
Up or Down & Prism | *, Prism | 5:1670 6:1669
Up or Down & Orange | *, Orange | 5:2372 6:2371
Up or Down & Dark Rainbow | *, Dark Rainbow | 6:2108
Up or Down & Dark Pink | *, Dark Pink | 6:2109
Up or Down & Gray | *, Gray | 6:2110
Up or Down & Dark Brown | *, Dark Brown | 6:2111
Up or Down & Dark Omni | *, Dark Omni | 6:2112
Up or Down & Dark Null | *, Dark Null | 6:2113
Up or Down & Cocoa Rainbow | *, Cocoa Rainbow | 6:2114
Up or Down & Gray Pink | *, Gray Pink | 6:2115
Up or Down & Dark Prism | *, Dark Prism | 6:2116
Up or Down & Dark Orange | *, Dark Orange | 6:2373
""",
    "hidden_plays": """
Throw It in a Hole | * | 4:281 5:280 6:279
Throw It in a Hole & Black | *, Black | 6:2117
Throw It in a Hole & Rainbow | *, Rainbow | 4:1222 5:1221 6:1220
Throw It in a Hole & Pink | *, Pink | 4:1225 5:1224 6:1223
Throw It in a Hole & White | *, White | 4:1228 5:1227 6:1226
Throw It in a Hole & Brown | *, Brown | 4:1231 5:1230 6:1229
Throw It in a Hole & Omni | *, Omni | 4:1234 5:1233 6:1232
Throw It in a Hole & Null | *, Null | 4:1237 5:1236 6:1235
Throw It in a Hole & Muddy Rainbow | *, Muddy Rainbow | 4:1240 5:1239 6:1238
Throw It in a Hole & Light Pink | *, Light Pink | 4:1243 5:1242 6:1241
Throw It in a Hole & Prism | *, Prism | 4:1662 5:1661 6:1660
Throw It in a Hole & Orange | *, Orange | 4:2376 5:2375 6:2374
Throw It in a Hole & Dark Rainbow | *, Dark Rainbow | 6:2118
Throw It in a Hole & Dark Pink | *, Dark Pink | 6:2119
Throw It in a Hole & Gray | *, Gray | 6:2120
Throw It in a Hole & Dark Brown | *, Dark Brown | 6:2121
Throw It in a Hole & Dark Omni | *, Dark Omni | 6:2122
Throw It in a Hole & Dark Null | *, Dark Null | 6:2123
Throw It in a Hole & Cocoa Rainbow | *, Cocoa Rainbow | 6:2124
Throw It in a Hole & Gray Pink | *, Gray Pink | 6:2125
Throw It in a Hole & Dark Prism | *, Dark Prism | 6:2126
Throw It in a Hole & Dark Orange | *, Dark Orange | 6:2377
""",
    "funnels": """
Funnels | * | 3:1899 4:1898 5:1897 6:1896
Funnels & Black | *, Black | 5:1901 6:1900
Funnels & Rainbow | *, Rainbow | 3:1905 4:1904 5:1903 6:1902
Funnels & Pink | *, Pink | 3:1909 4:1908 5:1907 6:1906
Funnels & White | *, White | 3:1913 4:1912 5:1911 6:1910
Funnels & Brown | *, Brown | 3:1917 4:1916 5:1915 6:1914
Funnels & Omni | *, Omni | 3:1921 4:1920 5:1919 6:1918
Funnels & Null | *, Null | 3:1925 4:1924 5:1923 6:1922
Funnels & Muddy Rainbow | *, Muddy Rainbow | 3:1929 4:1928 5:1927 6:1926
Funnels & Light Pink | *, Light Pink | 3:1933 4:1932 5:1931 6:1930
Funnels & Prism | *, Prism | 3:1937 4:1936 5:1935 6:1934
Funnels & Orange | *, Orange | 3:2381 4:2380 5:2379 6:2378
Funnels & Dark Rainbow | *, Dark Rainbow | 5:1939 6:1938
Funnels & Dark Pink | *, Dark Pink | 5:1941 6:1940
Funnels & Gray | *, Gray | 5:1943 6:1942
Funnels & Dark Brown | *, Dark Brown | 5:1945 6:1944
Funnels & Dark Omni | *, Dark Omni | 5:1947 6:1946
Funnels & Dark Null | *, Dark Null | 5:1949 6:1948
Funnels & Cocoa Rainbow | *, Cocoa Rainbow | 5:1951 6:1950
Funnels & Gray Pink | *, Gray Pink | 5:1953 6:1952
Funnels & Dark Prism | *, Dark Prism | 5:1955 6:1954
Funnels & Dark Orange | *, Dark Orange | 5:2383 6:2382
""",
    "chimneys": """
Chimneys | * | 3:1959 4:1958 5:1957 6:1956
Chimneys & Black | *, Black | 5:1961 6:1960
Chimneys & Rainbow | *, Rainbow | 3:1965 4:1964 5:1963 6:1962
Chimneys & Pink | *, Pink | 3:1969 4:1968 5:1967 6:1966
Chimneys & White | *, White | 3:1973 4:1972 5:1971 6:1970
Chimneys & Brown | *, Brown | 3:1977 4:1976 5:1975 6:1974
Chimneys & Omni | *, Omni | 3:1981 4:1980 5:1979 6:1978
Chimneys & Null | *, Null | 3:1985 4:1984 5:1983 6:1982
Chimneys & Muddy Rainbow | *, Muddy Rainbow | 3:1989 4:1988 5:1987 6:1986
Chimneys & Light Pink | *, Light Pink | 3:1993 4:1992 5:1991 6:1990
Chimneys & Prism | *, Prism | 3:1997 4:1996 5:1995 6:1994
Chimneys & Orange | *, Orange | 3:2387 4:2386 5:2385 6:2384
Chimneys & Dark Rainbow | *, Dark Rainbow | 5:1999 6:1998
Chimneys & Dark Pink | *, Dark Pink | 5:2001 6:2000
Chimneys & Gray | *, Gray | 5:2003 6:2002
Chimneys & Dark Brown | *, Dark Brown | 5:2005 6:2004
Chimneys & Dark Omni | *, Dark Omni | 5:2007 6:2006
Chimneys & Dark Null | *, Dark Null | 5:2009 6:2008
Chimneys & Cocoa Rainbow | *, Cocoa Rainbow | 5:2011 6:2010
Chimneys & Gray Pink | *, Gray Pink | 5:2013 6:2012
Chimneys & Dark Prism | *, Dark Prism | 5:2015 6:2014
Chimneys & Dark Orange | *, Dark Orange | 5:2389 6:2388
""",
    "sudoku": """
Sudoku | * | 4:2092 5:2072
Sudoku & Rainbow | *, Rainbow | 4:2093 5:2074
Sudoku & Pink | *, Pink | 4:2094 5:2075
Sudoku & White | *, White | 4:2095 5:2076
Sudoku & Brown | *, Brown | 4:2096 5:2077
Sudoku & Omni | *, Omni | 4:2097 5:2078
Sudoku & Null | *, Null | 4:2098 5:2079
Sudoku & Muddy Rainbow | *, Muddy Rainbow | 4:2099 5:2080
Sudoku & Light Pink | *, Light Pink | 4:2100 5:2081
Sudoku & Prism | *, Prism | 4:2101 5:2082
Sudoku & Orange | *, Orange | 4:2390 5:2391
Sudoku & Black | *, Black | 5:2073
Sudoku & Dark Rainbow | *, Dark Rainbow | 5:2083
Sudoku & Dark Pink | *, Dark Pink | 5:2084
Sudoku & Gray | *, Gray | 5:2085
Sudoku & Dark Brown | *, Dark Brown | 5:2086
Sudoku & Dark Omni | *, Dark Omni | 5:2087
Sudoku & Dark Null | *, Dark Null | 5:2088
Sudoku & Cocoa Rainbow | *, Cocoa Rainbow | 5:2089
Sudoku & Gray Pink | *, Gray Pink | 5:2090
Sudoku & Dark Prism | *, Dark Prism | 5:2091
Sudoku & Dark Orange | *, Dark Orange | 5:2392
""",
}
